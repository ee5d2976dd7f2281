import type { MonitorView } from '../lib/monitor/view.ts'
import type { InstanceCall } from './instance.ts'
import { UsageError } from './output.ts'

/** All of an instance's monitors that pass the filters, in the order of their ids. */
export async function listMonitors(call: InstanceCall, filters?: URLSearchParams): Promise<MonitorView[]> {
  const pages: MonitorView[][] = []
  const query = new URLSearchParams(filters)
  for (;;) {
    const path = `/v1/monitors${query.size > 0 ? `?${query}` : ''}`
    const page: { monitors?: MonitorView[]; nextCursor?: string } | null = await call('GET', path)
    if (!Array.isArray(page?.monitors))
      throw new UsageError('--server gave no list of monitors. Is it an mcp-lookout instance?')
    pages.push(page.monitors)
    if (!page.nextCursor) return pages.flat()
    query.set('cursor', page.nextCursor)
  }
}
