import { plural, thousands, visible } from '../base/text.ts'
import type { CheckedServer, CheckResult } from '../engine/check/result.ts'
import type { Finding } from '../model/finding.ts'
import { LOCK } from '../rules/check/rules.ts'
import { attentionOf, type CheckView, hintsOf, serverLabel, visibleIn } from './check-attention.ts'
import { comparisonAsFindings } from './comparison.ts'
import { countFindings } from './findings.ts'
import { findingsAsSuite, junitXml } from './junit.ts'
import { markdownCode, markdownTable, markdownText } from './markdown.ts'
import { asJson, type Renderers } from './render.ts'
import { findingsAsSarif } from './sarif.ts'
import { totalSize } from './size.ts'
import { type Style, TONES } from './style.ts'

const NUMERIC_COLUMNS = [3, 4]

const figure = (count: number | null | undefined): string => (typeof count === 'number' ? thousands(count) : '-')

function cellsOf(server: CheckedServer): string[] {
  const { state, verdict, toolCount, tokens, findings, lock, impact } = server
  const serious = findings.filter(({ severity }) => severity !== 'info')
  return [
    serverLabel(server),
    verdict,
    state,
    figure(toolCount),
    figure(tokens?.total),
    ...(lock ? [lock === 'changed' ? `${impact} change` : lock] : []),
    serious.length > 0 ? countFindings(serious) : '',
  ]
}

function headOf({ servers }: CheckResult): string[] {
  return ['Server', 'Verdict', 'State', 'Tools', 'Tokens', ...(servers[0]?.lock ? ['Lock'] : []), 'Findings']
}

/** "30 servers (28 pass, 1 fail, 1 unknown), 412 tools, 61,000 tokens (estimate)". */
function summaryOf({ servers }: CheckResult): string {
  const counts = (['pass', 'warn', 'fail', 'unknown'] as const).flatMap((verdict) => {
    const count = servers.filter((server) => server.verdict === verdict).length
    return count > 0 ? `${thousands(count)} ${verdict}` : []
  })
  const tools = servers.reduce((sum, { toolCount }) => sum + (toolCount ?? 0), 0)
  const total = servers.reduce((sum, { tokens }) => sum + (tokens?.total ?? 0), 0)
  const size = totalSize({ total, ...(servers.some(({ tokens }) => !tokens || tokens.partial) && { partial: true }) })
  return `${plural(servers.length, 'server')} (${counts.join(', ')}), ${plural(tools, 'tool')}, ${size}`
}

function tableAsText(result: CheckResult, style: Style): string {
  const rows = [headOf(result), ...result.servers.map(cellsOf)].map((cells) => cells.map(visible))
  const widths = headOf(result).map((_, at) => rows.reduce((most, cells) => Math.max(most, cells[at]?.length ?? 0), 0))
  const lines = rows.map((cells, row) => {
    const padded = cells.map((cell, at) => cell[NUMERIC_COLUMNS.includes(at) ? 'padStart' : 'padEnd'](widths[at] ?? 0))
    const server = result.servers[row - 1]
    if (!server) return style.dim(padded.join('  ').trimEnd())
    return padded
      .with(1, style[TONES[server.verdict]](padded[1] as string))
      .join('  ')
      .trimEnd()
  })
  return lines.join('\n')
}

function checkAsText(result: CheckResult, style: Style, view?: CheckView): string {
  const { items, leftOut } = attentionOf(result, view)
  const lines = items.flatMap(({ level, tone, who, code, text, fix }) => [
    [style.bold(style[tone](level)), who && style.bold(visible(who)), style.dim(visible(code)), visible(text)]
      .filter(Boolean)
      .join('  '),
    ...(fix ? [`  ${style.green('Fix:')} ${visible(fix)}`] : []),
  ])
  const verdict = style.bold(style[TONES[result.verdict]](result.verdict))
  const attention = [...lines, ...hintsOf(result, leftOut).map(style.dim)].join('\n')
  return [tableAsText(result, style), attention, `${verdict}: ${summaryOf(result)}`].filter(Boolean).join('\n\n')
}

function checkAsMarkdown(result: CheckResult, _style: Style, view?: CheckView): string {
  const { items, leftOut } = attentionOf(result, view)
  const rows = result.servers.map(cellsOf).map(([name = '', ...rest]) => [markdownCode(name), ...rest])
  const list = items.map(({ level, who, code, text, fix }) => {
    const line = [`- **${level}**`, who && markdownCode(who), markdownCode(code), markdownText(text)]
      .filter(Boolean)
      .join(' ')
    return fix ? `${line}\n  - Fix: ${markdownText(fix)}` : line
  })
  return [
    '## MCP servers',
    `**${result.verdict}**: ${summaryOf(result)}`,
    markdownTable(headOf(result), rows),
    list.join('\n'),
    ...hintsOf(result, leftOut),
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** A server's changes and findings. A change is an error only if it failed the run. */
function withChanges({ changes = [], findings, lock }: CheckedServer, view?: CheckView): Finding[] {
  const others = findings.filter(({ code }) => code !== LOCK.changed.code)
  return visibleIn(comparisonAsFindings({ changes, findings: others }, lock === 'changed' ? view?.failOn : []), view)
}

function checkAsSarif({ findings, servers }: CheckResult, _style: Style, view?: CheckView): string {
  const placed = servers.flatMap((server) => {
    const { name, file, line } = server
    return withChanges(server, view).map((finding) => ({
      ...finding,
      file,
      line,
      message: `${name}: ${finding.message}`,
    }))
  })
  // Two servers' findings of one rule must not be folded into one.
  return findingsAsSarif([...visibleIn(findings, view), ...placed], servers[0]?.file, { expand: true })
}

function checkAsJunit({ findings, servers }: CheckResult, _style: Style, view?: CheckView): string {
  const suites = servers.map((server) => {
    const { name, cases } = findingsAsSuite(server.name, withChanges(server, view))
    const unseen =
      server.verdict === 'unknown' ? [{ name: 'check', skipped: 'The server could not be seen in full.' }] : []
    return { name, cases: [...unseen, ...cases] }
  })
  return junitXml([...suites, findingsAsSuite('all servers', visibleIn(findings, view))])
}

export const CHECK_RENDERERS = {
  text: checkAsText,
  json: ({ verdict, findings, servers }, _style, view) =>
    asJson({
      verdict,
      findings: visibleIn(findings, view),
      servers: servers.map((server) => ({ ...server, findings: visibleIn(server.findings, view) })),
    }),
  markdown: checkAsMarkdown,
  sarif: checkAsSarif,
  junit: checkAsJunit,
} satisfies Renderers<CheckResult, CheckView>
