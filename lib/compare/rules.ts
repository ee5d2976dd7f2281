import type { Finding } from '../model/finding.ts'
import { PYTHON_DUMP_FIX } from '../model/python-dump.ts'
import { defineRules, type Rule } from '../model/rule.ts'

const SNAPSHOT_FAULT = {
  family: 'argument',
  severity: 'error',
  fix: 'Give a report from validate() or McpServerValidator.start().',
} as const

export const SNAPSHOT_RULES = {
  before: defineRules(SNAPSHOT_FAULT, {
    missing: { code: 'VAL-210', title: 'The before snapshot is missing' },
    type: { code: 'VAL-211', title: 'The before snapshot is not an object' },
    shape: { code: 'VAL-212', title: 'The before snapshot lacks categories or entries' },
  }),
  after: defineRules(SNAPSHOT_FAULT, {
    missing: { code: 'VAL-213', title: 'The after snapshot is missing' },
    type: { code: 'VAL-214', title: 'The after snapshot is not an object' },
    shape: { code: 'VAL-215', title: 'The after snapshot lacks categories or entries' },
  }),
}

export const CMP = defineRules(
  { family: 'comparison', severity: 'warning' },
  {
    otherServer: {
      code: 'CMP-001',
      title: 'The snapshots are from different servers',
      fix: 'Check that these are the two that you meant to compare.',
    },
    noTimestamp: {
      code: 'CMP-002',
      title: 'The before snapshot has no timestamp',
      fix: 'Keep entries.timestamp, so that the order of the two can be checked.',
    },
    wrongOrder: {
      code: 'CMP-003',
      title: 'The after snapshot is older than the before one',
      fix: 'Give the older one first.',
    },
    serverUnseen: {
      code: 'CMP-004',
      title: 'A snapshot could not see the server',
      fix: 'Take it again when the server answers, with credentials if it needs them.',
    },
    listIncomplete: {
      code: 'CMP-005',
      title: 'A list was not read to its end',
      fix: 'Take the snapshot again. A dump must hold every page of the list.',
    },
    priceUnknown: {
      code: 'CMP-006',
      severity: 'info',
      title: 'The price of a tool is unknown',
      fix: 'If a tool is safe to call, name it in probeTools (--probe-tool) for both snapshots.',
    },
    otherCredentials: {
      code: 'CMP-007',
      title: 'The snapshots were taken with different credentials',
      fix: 'Take both with the same headers and query.',
    },
    eraUnconfirmed: {
      code: 'CMP-008',
      title: 'A handshake got no clear answer in one protocol era',
      fix: 'Take the snapshot again, with a longer timeout if the server is slow.',
    },
    otherRevision: {
      code: 'CMP-009',
      severity: 'info',
      title: 'The lists were read in different protocol revisions',
      fix: 'Pin a new snapshot once you have accepted the changes.',
    },
    lockedOut: {
      code: 'CMP-010',
      title: 'A server that was open now asks for credentials',
      fix: 'Give your clients credentials for it, and take the snapshot again with them.',
    },
    toolsOnly: {
      code: 'CMP-011',
      severity: 'info',
      title: 'A dump holds tools only',
      fix: 'To compare prices and the rest too, pin a report: mcp-lookout validate URL --format json --out FILE.',
    },
    pythonDump: {
      code: 'CMP-013',
      title: "A dump is a Python client's, with null for each absent field",
      fix: PYTHON_DUMP_FIX,
    },
    authIncomplete: {
      code: 'CMP-012',
      severity: 'info',
      title: 'The OAuth metadata was read only in part',
      fix: 'Take the snapshot again when the metadata can be fetched.',
    },
  },
)

export const COMPARE_RULES: readonly Rule[] = [SNAPSHOT_RULES.before, SNAPSHOT_RULES.after, CMP].flatMap(Object.values)

const BLIND = [CMP.serverUnseen, CMP.lockedOut, CMP.listIncomplete, CMP.otherCredentials, CMP.eraUnconfirmed]
/** These are notes, except between a monitor's versions, where they name what only one of them saw. */
const UNSEEN = [CMP.priceUnknown, CMP.authIncomplete]

/** Whether a finding says that a removed item could have gone unnoticed. */
export function leavesListsUnread({ code, severity }: Finding): boolean {
  return severity !== 'info' && [...BLIND, ...UNSEEN].some((blind) => blind.code === code)
}
