import { type CompareOptions, compare } from '../lib/compare/index.ts'
import { goal, medianMs } from './measure.ts'

interface Release {
  description: string
  maximum: number
  reversed: boolean
  amount: string
}

const FIRST: Release = { description: 'newest', maximum: 100, reversed: false, amount: '10000' }

/** What the second report differs in, for the tool at each index. */
const CASES: Record<string, (index: number) => Partial<Release>> = {
  'nothing changed': () => ({}),
  '1 tool in 100 changed': (index) =>
    index % 100 === 0 ? { description: 'oldest', maximum: 50, amount: '20000' } : {},
  'every list reordered': () => ({ reversed: true }),
  'every description changed': () => ({ description: 'oldest' }),
  'every schema changed': () => ({ maximum: 50 }),
}

function toolOf(index: number, { description, maximum, reversed }: Release): object {
  const inOrder = (items: string[]): string[] => (reversed ? items.toReversed() : items)
  return {
    name: `search_${index}`,
    description: `Searches collection ${index} for records that match a query, and returns them ${description} first. Use the filter to narrow a search that finds too much.`,
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: `What to look for in collection ${index}.`, minLength: 1 },
        limit: { type: 'integer', description: 'How many records to return.', minimum: 1, maximum },
        order: { type: 'string', enum: inOrder(['date', 'name', 'size']) },
        filter: { type: 'object', properties: { tags: { type: 'array', items: { type: 'string' } } } },
      },
      required: inOrder(['query', 'order']),
    },
  }
}

function paymentRequiredOf({ amount }: Release): object {
  const asset = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'
  const terms = { scheme: 'exact', amount, asset, payTo: `0x${'1'.repeat(40)}`, maxTimeoutSeconds: 60 }
  return { x402Version: 2, options: [{ ...terms, network: 'eip155:8453' }], byNetwork: { 'eip155:8453': terms } }
}

function reportText(size: number, changeOf: (index: number) => Partial<Release>): string {
  const releases = Array.from({ length: size }, (_, index) => ({ ...FIRST, ...changeOf(index) }))
  const paymentRequests = releases.flatMap((release, index) =>
    index % 50 === 0 ? [[`search_${index}`, paymentRequiredOf(release)]] : [],
  )
  const tools = releases.map((release, index) => toolOf(index, release))
  if (releases[0]?.reversed) tools.reverse()
  return JSON.stringify({ categories: {}, entries: { tools, x402: { perTool: Object.fromEntries(paymentRequests) } } })
}

/** The times of comparing, and of parsing, as many pairs of reports of this size as hold 10,000 tools. */
async function measure(size: number, changeOf: (index: number) => Partial<Release>): Promise<[number, number]> {
  const [before, after] = [reportText(size, () => ({})), reportText(size, changeOf)]
  const parse = (): CompareOptions[] =>
    Array.from({ length: 10_000 / size }, () => ({ before: JSON.parse(before), after: JSON.parse(after) }))
  const pairs = parse()
  return [await medianMs(() => pairs.map(compare)), await medianMs(parse)]
}

export default async function benchCompare(): Promise<void> {
  for (const [name, changeOf] of Object.entries(CASES)) {
    const [large, parsing] = await measure(10_000, changeOf)
    const [small] = await measure(1000, changeOf)
    console.log(`${name}: 10,000 tools in ${large.toFixed(0)} ms, JSON.parse of both in ${parsing.toFixed(0)} ms`)
    goal('  times JSON.parse', large / parsing, 10)
    goal('  time per tool, 10,000 tools against 1,000', large / small, 2)
  }
}
