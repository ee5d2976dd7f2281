import { parseHttpUrl } from '../../lib/base/address.ts'
import { clip, plural, thousands, visible } from '../../lib/base/text.ts'
import { ruleOf } from '../../lib/engine/catalog.ts'
import { markdownCode, markdownTable, markdownText } from '../../lib/format/markdown.ts'
import { asJson, type Renderers } from '../../lib/format/render.ts'
import type { Style } from '../../lib/format/style.ts'
import { type Severity, worstFirst } from '../../lib/model/finding.ts'
import { SCAN_STATES, type ScanLine, type ScanState } from './line.ts'

const MAX_ROWS = 10

interface HostCount {
  host: string
  remotes: number
  up: number
  /** Down, or no MCP server. */
  failing: number
}

interface FindingCount {
  code: string
  /** The worst that it had. */
  severity: Severity
  remotes: number
}

export interface ScanSummary {
  remotes: number
  tools: number
  hostCount: number
  states: Record<ScanState, number>
  /** The largest. */
  hosts: HostCount[]
  /** The commonest. */
  findings: FindingCount[]
}

export interface Tally {
  add(line: ScanLine): void
  count(): number
  summary(): ScanSummary
}

function largest<Row extends { remotes: number }>(rows: Map<string, Row>): Row[] {
  const sorted = [...rows].sort(([keyA, a], [keyB, b]) => b.remotes - a.remotes || (keyA < keyB ? -1 : 1))
  return sorted.slice(0, MAX_ROWS).map(([, row]) => row)
}

export function createTally(): Tally {
  const states = Object.fromEntries(SCAN_STATES.map((state) => [state, 0])) as ScanSummary['states']
  const hosts = new Map<string, HostCount>()
  const findings = new Map<string, FindingCount>()
  let remotes = 0
  let tools = 0

  function countHost(host: string, state: ScanState): void {
    const row = hosts.get(host) ?? { host, remotes: 0, up: 0, failing: 0 }
    hosts.set(host, row)
    row.remotes++
    if (state === 'up') row.up++
    if (state === 'down' || state === 'not-mcp') row.failing++
  }

  return {
    add(line) {
      remotes++
      tools += line.toolCount ?? 0
      states[line.state]++
      const host = parseHttpUrl(line.endpoint)?.hostname
      if (host) countHost(host, line.state)
      const counted = new Set<string>()
      for (const { code, severity } of worstFirst(line.findings)) {
        if (counted.has(code)) continue
        counted.add(code)
        const row = findings.get(code) ?? { code, severity, remotes: 0 }
        const [worst = row] = worstFirst([row, { ...row, severity }])
        findings.set(code, { ...worst, remotes: row.remotes + 1 })
      }
    },
    count: () => remotes,
    summary: () => ({
      remotes,
      tools,
      hostCount: hosts.size,
      states,
      hosts: largest(hosts),
      findings: largest(findings),
    }),
  }
}

export function headlineOf({ remotes, hostCount, tools }: ScanSummary): string {
  return `${plural(remotes, 'remote')} on ${plural(hostCount, 'host')}, listing ${plural(tools, 'tool')}`
}

/** A table whose first column names a row. Its cells may hold other people's text. */
export interface SummaryTable {
  head: string[]
  rows: string[][]
}

export function tablesOf({ remotes, states, hosts, findings }: ScanSummary): SummaryTable[] {
  const share = (count: number): string => `${((100 * count) / remotes).toFixed(1)}%`
  const stateRows = Object.entries(states).filter(([, count]) => count > 0)
  return [
    { head: ['State', 'Remotes', 'Share'], rows: stateRows.map(([state, n]) => [state, thousands(n), share(n)]) },
    {
      head: ['Host', 'Remotes', 'Up', 'Failing'],
      rows: hosts.map((row) => [clip(row.host, 60), ...[row.remotes, row.up, row.failing].map(thousands)]),
    },
    {
      head: ['Finding', 'Remotes', 'Severity', 'Meaning'],
      rows: findings.map((row) => [row.code, thousands(row.remotes), row.severity, ruleOf(row.code)?.title ?? '']),
    },
  ].filter(({ rows }) => rows.length > 0)
}

function tableAsText({ head, rows }: SummaryTable, style: Style): string {
  const cells = [head, ...rows].map((row) => row.map(visible))
  const widths = head.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)))
  const isNumber = head.map((_, column) => column > 0 && /^\d/.test(rows[0]?.[column] ?? ''))
  const pad = (cell: string, column: number): string =>
    cell[isNumber[column] ? 'padStart' : 'padEnd'](widths[column] ?? 0)
  const [first = '', ...rest] = cells.map((row) => row.map(pad).join('  ').trimEnd())
  return [style.bold(first), ...rest].join('\n')
}

function tableAsMarkdown({ head, rows }: SummaryTable): string {
  return markdownTable(
    head,
    rows.map((row) => row.map((cell, column) => (column === 0 ? markdownCode(cell) : markdownText(cell)))),
  )
}

export const SUMMARY_RENDERERS: Renderers<ScanSummary> = {
  text: (summary, style) =>
    [`${headlineOf(summary)}.`, ...tablesOf(summary).map((table) => tableAsText(table, style))].join('\n\n'),
  json: asJson,
  markdown: (summary) => [`**${headlineOf(summary)}**`, ...tablesOf(summary).map(tableAsMarkdown)].join('\n\n'),
}
