import { isDegraded } from '../health.ts'
import type { Listing } from './listing.ts'
import { worstMonitorsFirst } from './order.ts'

/** The monitors that get series of their own, unless a scrape asks for another number. */
export const SERIES = { byDefault: 500, max: 10_000 } as const

type Labels = Record<string, string>

interface Gauge {
  name: string
  help: string
  /** Undefined leaves the monitor out. */
  value(listing: Listing): number | undefined
  labels?(listing: Listing): Labels
}

const GAUGES: Gauge[] = [
  {
    name: 'info',
    help: "Always 1. Its labels are a monitor's key, tags, health, and the reason why it is degraded.",
    value: () => 1,
    labels: ({ key, tags = [], health, condition }) => ({
      key: key ?? '',
      tags: tags.join(),
      health,
      reason: isDegraded(condition) ? condition : '',
    }),
  },
  {
    name: 'up',
    help: '1 if a monitor is healthy, and 0 if it is degraded, down or stale. Absent while it is paused.',
    value: ({ condition }) => (condition === 'paused' ? undefined : Number(condition === 'healthy')),
  },
  {
    name: 'approved',
    help: '0 while a change awaits approval. Absent without the setting approval.',
    value: ({ approved }) => (approved === null ? undefined : Number(approved)),
  },
  { name: 'tools', help: "The tools of a monitor's server.", value: ({ tools }) => tools ?? undefined },
  {
    name: 'changed_timestamp_seconds',
    help: "When a monitor's server last changed.",
    value: ({ changedAt }) => (changedAt ? Math.floor(Date.parse(changedAt) / 1000) : undefined),
  },
]

function labelText(labels: Labels): string {
  const escaped = (value: string): string => value.replace(/[\\"]/g, '\\$&').replace(/\r\n?|\n/g, '\\n')
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(value)}"`)
    .join()
}

function gaugeLines(name: string, help: string, samples: string[]): string[] {
  return [`# HELP ${name} ${help}`, `# TYPE ${name} gauge`, ...samples.map((sample) => name + sample)]
}

/** Series for each monitor, in Prometheus's text format. Where there are more than `most`, the worst are shown. */
export function listingsAsMetrics(listings: Listing[], most: number): string {
  const shown = worstMonitorsFirst(listings, (one) => one).slice(0, most)
  const lines = GAUGES.flatMap(({ name, help, value: sampleOf, labels }) => {
    const samples = shown.flatMap((listing) => {
      const [{ id, name }, value] = [listing, sampleOf(listing)]
      return value === undefined ? [] : `{${labelText({ id, name, ...labels?.(listing) })}} ${value}`
    })
    return samples.length > 0 ? gaugeLines(`mcp_lookout_monitor_${name}`, help, samples) : []
  })
  const counts: [string, string, number][] = [
    ['unapproved', 'Monitors whose change awaits approval.', listings.filter((one) => one.approved === false).length],
    ['without_series', 'Monitors that have no series of their own in this answer.', listings.length - shown.length],
  ]
  const totals = counts.flatMap(([name, help, count]) =>
    gaugeLines(`mcp_lookout_monitors_${name}`, help, [` ${count}`]),
  )
  return `${[...totals, ...lines].join('\n')}\n`
}
