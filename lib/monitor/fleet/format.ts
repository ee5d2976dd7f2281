import { clip, plural, thousands, visible } from '../../base/text.ts'
import { markdownCode, markdownTable, markdownText } from '../../format/markdown.ts'
import { asJson, type Renderers } from '../../format/render.ts'
import type { Style } from '../../format/style.ts'
import { HEALTHS, type Health } from '../health.ts'
import type { MonitorView } from '../view.ts'

export interface Fleet {
  monitors: MonitorView[]
}

const HEAD = ['Health', 'Name', 'Uptime', 'Last change', 'Tags', 'Id']
const MAX_NAME_LENGTH = 40
const TONES: Record<Health, keyof Style> = {
  healthy: 'green',
  degraded: 'yellow',
  down: 'red',
  paused: 'dim',
  stale: 'yellow',
}

function cellsOf({ id, name, tags, status }: MonitorView): string[] {
  const { health, reason, uptime, changedAt, approved } = status
  const changed = changedAt ? `${changedAt.slice(0, 16).replace('T', ' ')} UTC` : ''
  return [
    reason ? `${health} (${reason})` : health,
    clip(name, MAX_NAME_LENGTH),
    uptime === null ? '-' : `${uptime}%`,
    [changed, approved === false && 'not approved'].filter(Boolean).join(', ') || '-',
    tags.join(', ') || '-',
    id,
  ]
}

function summaryOf({ monitors }: Fleet): string {
  if (monitors.length === 0) return 'No monitors were found.'
  const counts = HEALTHS.map(
    (health) => [monitors.filter(({ status }) => status.health === health).length, health] as const,
  )
  const parts = counts.flatMap(([count, health]) => (count > 0 ? `${thousands(count)} ${health}` : []))
  const waiting = monitors.filter(({ status }) => status.approved === false).length
  const approval = waiting > 0 ? ` ${plural(waiting, 'change awaits', 'changes await')} approval.` : ''
  return `${plural(monitors.length, 'monitor')}: ${parts.join(', ')}.${approval}`
}

function fleetAsText(fleet: Fleet, style: Style): string {
  if (fleet.monitors.length === 0) return summaryOf(fleet)
  const rows = fleet.monitors.map((monitor) => cellsOf(monitor).map(visible))
  const widths = HEAD.map((head, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), head.length))
  const padded = (cells: string[]): string[] => cells.map((cell, at) => cell.padEnd(widths[at] ?? 0))
  const lines = fleet.monitors.map(({ status }, index) => {
    const [health = '', ...rest] = padded(rows[index] ?? [])
    return [style[TONES[status.health] ?? 'dim'](health), ...rest].join('  ').trimEnd()
  })
  return [style.bold(padded(HEAD).join('  ').trimEnd()), ...lines, '', summaryOf(fleet)].join('\n')
}

function fleetAsMarkdown(fleet: Fleet): string {
  const rows = fleet.monitors.map((one) => [
    ...cellsOf(one)
      .slice(0, -1)
      .map((cell) => markdownText(cell)),
    markdownCode(one.id),
  ])
  return [`**${summaryOf(fleet)}**`, ...(rows.length > 0 ? [markdownTable(HEAD, rows)] : [])].join('\n\n')
}

export const FLEET_RENDERERS: Renderers<Fleet> = { text: fleetAsText, json: asJson, markdown: fleetAsMarkdown }
