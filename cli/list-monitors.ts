import type { MonitorView } from '../lib/monitor/view.ts'
import type { InstanceCall } from './instance.ts'
import { UsageError } from './output.ts'

type Page = { monitors?: MonitorView[]; nextCursor?: string; maxMonitors?: number }

/** All of an instance's monitors that pass the filters, in the order of their ids. */
export async function listMonitors(
  call: InstanceCall,
  filters?: URLSearchParams,
): Promise<{ monitors: MonitorView[]; maxMonitors: number }> {
  const pages: MonitorView[][] = []
  const query = new URLSearchParams(filters)
  for (;;) {
    const page: Page | null = await call('GET', `/v1/monitors${query.size > 0 ? `?${query}` : ''}`)
    if (!Array.isArray(page?.monitors))
      throw new UsageError('--server gave no list of monitors. Is it an mcp-lookout instance?')
    pages.push(page.monitors)
    if (!page.nextCursor) return { monitors: pages.flat(), maxMonitors: page.maxMonitors ?? Number.POSITIVE_INFINITY }
    query.set('cursor', page.nextCursor)
  }
}
