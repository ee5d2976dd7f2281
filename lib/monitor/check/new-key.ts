import { mapStrings } from '../../base/json/map-strings.ts'
import { replacedPathKeys } from '../../base/path-keys.ts'
import type { Report } from '../../model/report.ts'

// A new key in the endpoint's path keeps the baseline. It may be another server's id, which only a read can tell.

/**
 * The baseline's snapshot as it would read under the endpoint's present keys, since a server may quote its own address.
 * Undefined if the keys are the snapshot's own.
 */
export function underNewKeys(base: Report, endpoint: string): Report | undefined {
  const keys = replacedPathKeys(base.entries.endpoint, endpoint)
  if (!keys?.length) return undefined
  return mapStrings(base, (text) => keys.reduce((done, [old, key]) => done.replaceAll(old, () => key), text)) as Report
}

export function hasAnotherName(base: Report, read: Report): boolean {
  return base.state === 'up' && read.state === 'up' && base.entries.serverName !== read.entries.serverName
}
