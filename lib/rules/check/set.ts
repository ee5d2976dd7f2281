import { groupBy } from '../../base/collections.ts'
import { type JsonObject, stringsOf } from '../../base/json/value.ts'
import { listSome, plural, quote, thousands } from '../../base/text.ts'
import { type Problem, problemAt } from '../../model/rule.ts'
import { largestTools, type Tokens } from '../../model/tokens.ts'
import { effectOf, isUnconfirmed, type Mode, type Profile } from '../providers/profile.ts'
import { RULES as PROVIDER } from '../providers/rules.ts'
import { sizeProblems } from '../tools/size.ts'
import { CHECK } from './rules.ts'

/** One of the servers that a host loads together. */
export interface SetMember {
  name: string
  /** The tools that the host offers to the model. */
  tools: readonly JsonObject[]
  tokens: Tokens
}

export interface SetLimits {
  /** Those of the targets, and of the host. */
  profiles: readonly Profile[]
  targets: readonly string[]
  mode: Mode
  maxTokens?: number
}

const LOCATION = 'servers'

const quoted = (names: readonly string[]): string => listSome(names.map((name) => quote(name)))

/** One problem for each group of servers, since two copies of a server share every name. */
function collisions(members: readonly SetMember[]): Problem[] {
  const offers = members.flatMap(({ name: server, tools }) =>
    Array.from(new Set(stringsOf(tools.map(({ name }) => name))), (tool) => ({ server, tool })),
  )
  const shared = [...groupBy(offers, ({ tool }) => tool)]
    .map(([tool, own]) => ({ tool, servers: own.map(({ server }) => server) }))
    .filter(({ servers }) => servers.length > 1)
  return Array.from(groupBy(shared, ({ servers }) => JSON.stringify(servers)).values(), (group) => {
    const tools = `${group.length === 1 ? 'a tool' : 'tools'} named ${quoted(group.map(({ tool }) => tool))}`
    const message = `${quoted(group[0].servers)} each have ${tools}. A host that adds no prefix keeps one, and a model may call the wrong one.`
    return problemAt(CHECK.collision, LOCATION, message)
  })
}

function* toolCounts(members: readonly SetMember[], { profiles, targets, mode }: SetLimits): Iterable<Problem> {
  const count = members.reduce((sum, { tools }) => sum + tools.length, 0)
  const largest = largestTools(Object.fromEntries(members.map(({ name, tools }) => [name, tools.length])))
  for (const profile of profiles) {
    for (const constraint of profile.constraints) {
      if (constraint.kind !== 'tool-count' || (constraint.mode ?? mode) !== mode || count <= constraint.max) continue
      const total = `The servers have ${plural(count, 'tool')} together, and the limit is ${thousands(constraint.max)}.`
      const message = `${total} ${effectOf(constraint, profile)} Most: ${largest}.`
      const fix = 'Switch off the servers or tools that you do not need.'
      // Each server works by itself, and a host lets its user switch tools off, so only a target makes this an error.
      const isFirm = targets.includes(profile.id) && !isUnconfirmed(constraint, profile)
      const { severity = PROVIDER.toolCount.severity, source } = constraint
      const rule = {
        ...PROVIDER.toolCount,
        source,
        severity: severity === 'error' && !isFirm ? 'warning' : severity,
      } as const
      yield problemAt(rule, LOCATION, message, { target: profile.id, fix })
    }
  }
}

function size(members: readonly SetMember[], maxTokens: number): Problem[] {
  const total = members.reduce((sum, { tokens }) => sum + tokens.total, 0)
  const byServer = Object.fromEntries(members.map(({ name, tokens }) => [name, tokens.total]))
  const fix = 'Switch off the servers or tools that you do not need, or raise --max-tokens.'
  return sizeProblems({ total, byTool: byServer }, maxTokens).map((problem) => ({
    ...problem,
    location: LOCATION,
    fix,
  }))
}

/** What is wrong with servers only when they are used together. */
export function judgeSet(members: readonly SetMember[], limits: SetLimits): Problem[] {
  const { maxTokens } = limits
  return [
    ...(maxTokens === undefined ? [] : size(members, maxTokens)),
    ...toolCounts(members, limits),
    ...collisions(members),
  ]
}
