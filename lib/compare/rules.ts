import type { Finding, Severity } from '../model/finding.ts'
import type { Rule } from '../model/rule.ts'

function rule(code: string, severity: Severity, title: string, fix: string): Rule {
  return { code, severity, title, fix }
}

function snapshotRules(side: string, first: number): Record<'missing' | 'type' | 'shape', Rule> {
  const fix = 'Give a report from validate() or McpServerValidator.start().'
  return {
    missing: rule(`VAL-${first}`, 'error', `The ${side} snapshot is missing`, fix),
    type: rule(`VAL-${first + 1}`, 'error', `The ${side} snapshot is not an object`, fix),
    shape: rule(`VAL-${first + 2}`, 'error', `The ${side} snapshot lacks categories or entries`, fix),
  }
}

export const SNAPSHOT_RULES = { before: snapshotRules('before', 210), after: snapshotRules('after', 213) }

export const CMP = {
  otherServer: rule(
    'CMP-001',
    'warning',
    'The snapshots are from different servers',
    'Check that these are the two that you meant to compare.',
  ),
  noTimestamp: rule(
    'CMP-002',
    'warning',
    'The before snapshot has no timestamp',
    'Keep entries.timestamp, so that the order of the two can be checked.',
  ),
  wrongOrder: rule(
    'CMP-003',
    'warning',
    'The after snapshot is older than the before one',
    'Give the older one first.',
  ),
  serverUnseen: rule(
    'CMP-004',
    'warning',
    'A snapshot could not see the server',
    'Take it again when the server answers, with credentials if it needs them.',
  ),
  listIncomplete: rule(
    'CMP-005',
    'warning',
    'A list was not read to its end',
    'Take the snapshot again. A dump must hold every page of the list.',
  ),
  priceUnknown: rule(
    'CMP-006',
    'info',
    'The price of a tool is unknown',
    'If a tool is safe to call, name it in probeTools (--probe-tool) for both snapshots.',
  ),
  otherCredentials: rule(
    'CMP-007',
    'warning',
    'The snapshots were taken with different credentials',
    'Take both with the same headers and query.',
  ),
  eraUnconfirmed: rule(
    'CMP-008',
    'warning',
    'A handshake got no clear answer in one protocol era',
    'Take the snapshot again, with a longer timeout if the server is slow.',
  ),
  otherRevision: rule(
    'CMP-009',
    'info',
    'The lists were read in different protocol revisions',
    'Pin a new snapshot once you have accepted the changes.',
  ),
  lockedOut: rule(
    'CMP-010',
    'warning',
    'A server that was open now asks for credentials',
    'Give your clients credentials for it, and take the snapshot again with them.',
  ),
  toolsOnly: rule(
    'CMP-011',
    'info',
    'A dump holds tools only',
    'To compare prices and the rest too, pin a report: mcp-lookout validate URL --format json --out FILE.',
  ),
  authIncomplete: rule(
    'CMP-012',
    'info',
    'The OAuth metadata was read only in part',
    'Take the snapshot again when the metadata can be fetched.',
  ),
} as const

export const COMPARE_RULES: readonly Rule[] = [
  ...Object.values(SNAPSHOT_RULES.before),
  ...Object.values(SNAPSHOT_RULES.after),
  ...Object.values(CMP),
]

const BLIND = [CMP.serverUnseen, CMP.lockedOut, CMP.listIncomplete, CMP.otherCredentials, CMP.eraUnconfirmed]

/** Whether a finding says that a removed item could have gone unnoticed. */
export function leavesListsUnread({ code, severity }: Finding): boolean {
  return severity !== 'info' && BLIND.some((blind) => blind.code === code)
}
