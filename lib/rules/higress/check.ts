import { toPointer } from '../../base/json/path.ts'
import { MIB } from '../../base/limits.ts'
import { withoutBom } from '../../base/parse/decode.ts'
import type { ParseFailure } from '../../base/parse/document.ts'
import { positionsIn } from '../../base/parse/positions.ts'
import type { YamlReading } from '../../base/parse/yaml.ts'
import type { YamlFlaw } from '../../base/parse/yaml-values.ts'
import { thousands } from '../../base/text.ts'
import { type Finding, worstFirst } from '../../model/finding.ts'
import { toFinding } from '../../model/rule.ts'
import { mergeSpans, type Span } from '../client-config/secrets.ts'
import type { ToolCheckOptions } from '../tools/index.ts'
import { type Config, readConfig } from './config.ts'
import { type DecodeLog, MAX_MAPPINGS } from './decode.ts'
import { exposedToolProblems } from './exposed.ts'
import { readGoYaml } from './go-yaml.ts'
import { LOADING, serverRefusals, toolRefusals } from './loading.ts'
import type { ConfigProblem } from './problem.ts'
import { byPosition, FindingBudget, placerFor } from './report.ts'
import { callProblems } from './request.ts'
import { secretsOfBrokenText, secretsOfDocument } from './secrets.ts'
import { securityProblems } from './security.ts'
import { misspeltKeys, SERVER, serverProblems } from './server.ts'
import type { Misspelling } from './spelling.ts'
import { newerVersionProblems } from './stricter.ts'
import { templatesOf } from './tool-templates.ts'

export { looksLikeHigress } from './shape.ts'

export interface HigressCheck {
  /** What keeps the config from loading comes first, in the order in which Higress would meet it. */
  findings: Finding[]
  /** What an excerpt of the text must mask. */
  secrets: Span[]
  /** The server, if the config loads. */
  loaded?: { name: string; isComposed: boolean }
}

function flawProblem({ kind, path, offset, message, fix }: YamlFlaw): ConfigProblem {
  const rule = kind === 'duplicate-key' ? LOADING.yaml : LOADING.json
  return { rule, path, offset, message: `${message} Higress will not load the config.`, fix }
}

function* refusalsOf(config: Config, mistyped: ConfigProblem[]): Generator<ConfigProblem> {
  yield* serverRefusals(config)
  // Higress reads and then parses one tool after another.
  const toolIndex = ({ path: [key, index] }: ConfigProblem): number => (key === 'tools' ? Number(index) || 0 : -1)
  let next = 0
  for (const [index, tool] of (config.mode === 'rest' ? config.tools : []).entries()) {
    for (let problem = mistyped[next]; problem && toolIndex(problem) <= index; problem = mistyped[++next]) yield problem
    yield* toolRefusals(tool)
  }
  yield* mistyped.slice(next)
}

function* warningsOf(config: Config, { nextDocument }: YamlReading): Generator<ConfigProblem> {
  if (nextDocument !== undefined) {
    const message = 'Higress reads only the first YAML document, so the rest of the text is ignored.'
    yield {
      rule: SERVER.ignored,
      path: [],
      offset: nextDocument,
      message,
      fix: 'Put each config in a file of its own.',
    }
  }
  yield* serverProblems(config)
  if (config.mode === 'rest' || config.mode === 'proxy') yield* securityProblems(config)
  if (config.mode === 'rest') yield* callProblems(config)
  yield* newerVersionProblems(config)
}

/** Leaves out what only follows from a fault at the same place, so that one mistake gives one finding. */
function* unlessAt(faults: ConfigProblem[], problems: Iterable<ConfigProblem>): Generator<ConfigProblem> {
  const places = new Set(faults.map(({ path }) => toPointer(path)))
  for (const problem of problems) if (problem.target || !places.has(toPointer(problem.path))) yield problem
}

/** Moves a refusal for a missing key to where that key is misspelt, if it is. */
function atMisspeltKeys(refusals: ConfigProblem[], misspellings: readonly Misspelling[]): ConfigProblem[] {
  const byMeant = new Map(misspellings.map((one) => [toPointer(one.path.with(-1, one.meant)), one]))
  return refusals.map((refusal) => {
    const cause = refusal.lacks?.map((path) => byMeant.get(toPointer(path))).find(Boolean)
    return cause ? { ...refusal, path: cause.path, atKey: true, fix: `Did you mean "${cause.meant}"?` } : refusal
  })
}

function unread(text: string, { cause, offset, message, fix, path = [] }: ParseFailure): HigressCheck {
  const rule = cause === 'limit' ? LOADING.pastLimit : LOADING.yaml
  const secrets = cause === 'limit' ? [{ offset: 0, length: text.length }] : secretsOfBrokenText(text)
  // The lines past the fault are not counted, since a refused text may have millions.
  const position = positionsIn(text.slice(0, offset))(offset)
  return { findings: [{ ...toFinding({ rule, path, message, fix }), ...position }], secrets }
}

/** Parsing a template costs far more time and memory than reading its text. */
const TEMPLATE_MIB = { each: 1, all: 4 }

function limitPassedBy(config: Config, { mappings }: DecodeLog): string | undefined {
  if (mappings > MAX_MAPPINGS) {
    return `${thousands(MAX_MAPPINGS)} tools, arguments and headers, where a tool counts as five`
  }
  const sizes = config.mode === 'rest' ? config.tools.flatMap(templatesOf).map(({ source }) => source.length / MIB) : []
  if (sizes.some((size) => size > TEMPLATE_MIB.each)) return `${TEMPLATE_MIB.each} MiB for one template`
  const total = sizes.reduce((sum, size) => sum + size, 0)
  return total > TEMPLATE_MIB.all ? `${TEMPLATE_MIB.all} MiB for all its templates` : undefined
}

function checkText(text: string, options: ToolCheckOptions): HigressCheck {
  const reading = readGoYaml(text)
  if (!reading.ok) return unread(text, reading)
  const { document, flaws } = reading
  const log: DecodeLog = { problems: [], misspellings: [], mappings: 0 }
  const config = readConfig(document.value, log)
  const limit = limitPassedBy(config, log)
  if (limit) {
    return unread(text, { ok: false, cause: 'limit', offset: 0, message: `The config passes the limit of ${limit}.` })
  }
  const budget = new FindingBudget()
  const flawed = budget.take(flaws.map(flawProblem))
  const refused = budget.take(unlessAt(flawed, refusalsOf(config, log.problems)))
  const refusals = flawed.concat(atMisspeltKeys(refused, log.misspellings))
  const misspelt = budget.take(unlessAt(refusals, misspeltKeys(log.misspellings)))
  const warnings = misspelt.concat(budget.take(unlessAt(flawed, warningsOf(config, reading))))
  const lint = budget.take(unlessAt(refusals.concat(warnings), exposedToolProblems(config, options)))
  const place = placerFor(text, document, config)
  const others = warnings.concat(lint, budget.notice()).map(place)
  return {
    findings: refusals.map(place).concat(worstFirst(others.sort(byPosition))),
    secrets: mergeSpans(secretsOfDocument(document).concat(flaws.length > 0 ? secretsOfBrokenText(text) : [])),
    ...(refusals.length === 0 && { loaded: { name: config.name, isComposed: config.mode === 'composed' } }),
  }
}

/** Everything that is wrong with a Higress MCP config, given as YAML or JSON. */
export function checkHigress(source: string, options: ToolCheckOptions): HigressCheck {
  const text = withoutBom(source)
  const check = checkText(text, options)
  const shift = source.length - text.length
  return { ...check, secrets: check.secrets.map(({ offset, length }) => ({ offset: offset + shift, length })) }
}
