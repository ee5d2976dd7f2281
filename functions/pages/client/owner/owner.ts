import type { MonitorView } from '../../../../lib/monitor/view.ts'
import type { Call } from '../api.ts'

export type OwnedMonitor = MonitorView & { badgeUrl: string; statusUrl: string }

/** The lists that a form chooses from. The server gives them, since their modules are too large for a page. */
export interface SettingChoices {
  targets: string[]
  probes: readonly string[]
  formats: readonly string[]
  kinds: readonly string[]
}

/** What each section of the owner's page is given. */
export interface Owner {
  monitor: OwnedMonitor
  choices: SettingChoices
  /** Calls a route under this monitor's path, with its token. */
  call<Answer>(path: string, call?: Call): Promise<Answer>
}

export function edit({ call }: Owner, body: object): Promise<OwnedMonitor & { changed: string[] }> {
  return call('', { method: 'PATCH', body })
}
