import { REVISIONS } from '../model/revisions.ts'
import type { Family, Rule } from '../model/rule.ts'

/** Each family's heading, in the order of the rule reference. */
export const FAMILY_HEADINGS: Record<Family, string> = {
  argument: 'Arguments',
  connection: 'Connection',
  stdio: 'The process of a stdio server',
  compliance: 'Compliance probes',
  oauth: 'OAuth discovery',
  'tool-call': 'Tool calls',
  result: 'Results, prompts, resources and views',
  payment: 'x402 payment requests',
  comparison: 'Comparison',
  tool: 'Tool definitions',
  provider: 'Providers and hosts',
  'server-json': 'server.json',
  listing: 'A listing against its server',
  'client-config': 'Client configs',
  check: 'A set of servers, and its lock',
  message: 'Messages',
  higress: 'Higress configs',
  meta: 'The lint itself',
}

/** The rules under their headings, each family sorted by code. A family with none is left out. */
export function byFamily(all: readonly Rule[]): { family: string; heading: string; rules: Rule[] }[] {
  return Object.entries(FAMILY_HEADINGS).flatMap(([family, heading]) => {
    const rules = all.filter((rule) => rule.family === family).sort((a, b) => a.code.localeCompare(b.code, 'en'))
    return rules.length > 0 ? { family, heading, rules } : []
  })
}

/** The MCP revisions that a rule applies to, such as `2025-03-26 to 2025-11-25`. Undefined if it applies to all. */
export function revisionsOf({ revisions = REVISIONS }: Rule): string | undefined {
  return revisions.length < REVISIONS.length ? [...new Set([revisions[0], revisions.at(-1)])].join(' to ') : undefined
}
