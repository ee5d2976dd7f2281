import * as z from 'zod'
import type { StoredMonitor } from '../lib/monitor/store.ts'
import { MonitorViewSchema, monitorView } from '../lib/monitor/view.ts'
import { publicStatus } from './pages/monitor-status.ts'

/** It names each field that it takes, and none of them holds a server's words. */
const PublicStatusSchema = MonitorViewSchema.shape.status.pick({
  health: true,
  reason: true,
  state: true,
  verdict: true,
  tools: true,
  stale: true,
  downSince: true,
  checkedAt: true,
  changedAt: true,
  version: true,
  approved: true,
  approvedVersion: true,
  approvedAt: true,
  uptime: true,
})

export const PublicMonitorSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    address: z.string().describe("The endpoint's origin."),
    health: PublicStatusSchema.shape.health,
    approved: PublicStatusSchema.shape.approved,
    status: PublicStatusSchema,
  })
  .meta({ id: 'PublicMonitor' })
export type PublicMonitor = z.infer<typeof PublicMonitorSchema>

/** All that anyone may know of a public monitor's status. The caller checks that it is public. */
export function publicMonitor(stored: StoredMonitor, now: number): PublicMonitor {
  const monitor = monitorView(stored, now)
  const { id, name, address } = publicStatus({ monitor, checks: [], events: [] })
  const status = PublicStatusSchema.parse(monitor.status)
  return { id, name, address, health: status.health, approved: status.approved, status }
}
