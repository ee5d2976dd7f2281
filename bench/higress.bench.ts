import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { parse } from 'yaml'
import { MIB } from '../lib/base/limits.ts'
import { validateHigressConfig } from '../lib/engine/higress.ts'
import { goal, medianMs } from './measure.ts'

/** Linear work takes 10 times as long on 10 times the input, and quadratic work 100 times. */
const MAX_GROWTH = 20
/** A text of small values is read up to the token limit, which admits about twice the config that it is set against. */
const MAX_REFUSAL = 2
/** The largest config that Higress publishes. */
const LARGEST_REAL = 113_000
const HEAP_CAP_MB = 112
const SERVER = 'server:\n  name: shop\n  config: {key: k}\n'

function fill(size: number, piece: (index: number) => string): string {
  let text = ''
  for (let index = 0; text.length < size; index++) text += piece(index)
  return text
}

function tool(index: number): string {
  return `- name: get_item_${index}
  description: Returns one item of the catalogue, with its prices.
  args:
  - name: id
    description: The id of the item.
    required: true
  requestTemplate:
    url: "https://shop.example/items/{{.args.id}}?key={{.config.key}}"
    method: GET
  responseTemplate:
    body: |
      {{- range $index, $price := .prices}}
      {{add $index 1}}. {{$price.amount | printf "%.2f"}}
      {{- end}}
`
}

const SHAPES: Record<string, (size: number) => string> = {
  tools: (size) => `${SERVER}tools:\n${fill(size, tool)}`,
  'keys of one mapping': (size) => SERVER + fill(size, (index) => `a_key_of_one_mapping_${index}: 1\n`),
  'anchors and aliases': (size) =>
    `${SERVER}list:\n${fill(size, (index) => `- &anchor_number_${index} x\n- *anchor_number_${index}\n`)}`,
  'variables of one template': (size) =>
    `${SERVER}tools:\n- name: a\n  responseTemplate:\n    body: |\n      ${fill(size * 0.9, (index) => `{{$v${index} := .config.key}}{{$v0}}`)}`,
}

const BOMBS: Record<string, string> = {
  'an alias bomb': `a0: &a0 x\n${fill(2000, (level) => `a${level + 1}: &a${level + 1} [${`*a${level},`.repeat(9)}]\n`)}`,
  'a million levels': '['.repeat(1_000_000),
  '100,000 template levels': `${SERVER}tools:\n- errorResponseTemplate: "${'{{if 1}}'.repeat(100_000)}"`,
  '2 million values': `[${'1,'.repeat(2_000_000)}]`,
  '17 MiB': 'a: 1\n'.repeat(3_565_000),
}

const IN_THREAD = `const { parentPort, workerData } = require('node:worker_threads')
import(workerData.module).then((higress) => parentPort.postMessage(higress.validateHigressConfig(workerData).findings))`

/** The codes of the findings, from a thread that dies if it passes the cap. */
async function codesUnderCap(text: string): Promise<string[] | undefined> {
  const module = new URL('../lib/engine/higress.ts', import.meta.url).href
  const resourceLimits = { maxOldGenerationSizeMb: HEAP_CAP_MB }
  const thread = new Worker(IN_THREAD, { eval: true, workerData: { module, text }, resourceLimits })
  const [findings] = await once(thread, 'message').catch(() => [])
  return (findings as { code: string }[] | undefined)?.map(({ code }) => code)
}

export default async function benchHigress(): Promise<void> {
  const timeOf = (text: string): Promise<number> => medianMs(() => validateHigressConfig({ text }))
  for (const [label, make] of Object.entries(SHAPES)) {
    const large = make(10 * LARGEST_REAL)
    const { error } = validateHigressConfig({ text: large })
    if (error) throw new Error(`${label}: ${error}`)
    const largeMs = await timeOf(large)
    goal(
      `1.1 MB of ${label} (${largeMs.toFixed(0)} ms), times a tenth of it`,
      largeMs / (await timeOf(make(LARGEST_REAL))),
      MAX_GROWTH,
    )
  }

  const config = `${SERVER}tools:\n${fill(10 * LARGEST_REAL, tool)}`
  const configMs = await timeOf(config)
  goal("1.1 MB of tools, times the yaml package's parse alone", configMs / (await medianMs(() => parse(config))), 3)

  let failures = Number((await codesUnderCap(config))?.length !== 0)
  const quoted = `${SERVER}tools:\n${fill(15 * MIB, (index) => tool(index).replace(/Returns.*/, `"${'A word. '.repeat(500)}"`))}`
  if ((await codesUnderCap(quoted))?.includes('higress/past-limit') !== false) failures++
  for (const [label, text] of Object.entries(BOMBS)) {
    const refusalMs = await timeOf(text)
    goal(
      `refusing ${label} (${refusalMs.toFixed(0)} ms), times checking 1.1 MB of tools`,
      refusalMs / configMs,
      MAX_REFUSAL,
    )
    if (!(await codesUnderCap(text))?.includes('higress/past-limit')) failures++
  }
  goal(`of these inputs, those not answered within ${HEAP_CAP_MB} MB of heap`, failures, 0)
}
