import { withoutFragment } from '../base/address.ts'
import { sha256Hex } from '../base/bytes.ts'
import type { Network } from '../client/http/network.ts'
import { inspectServer } from '../engine/inspect-server.ts'
import { type Badge, stateBadge } from './badge.ts'
import { CutShort } from './errors.ts'
import type { Service } from './service.ts'
import { type CacheStore, StoreError } from './store.ts'

export const BADGE_SECONDS = 300
const MAX_ENTRIES = 5000
const POLL_MS = 50
/** The timeout is shorter than usual, since whoever fetches an image gives up early. */
const TIMEOUT_MS = 5000

interface Entry {
  until: number
  /** Absent while a request is still inspecting the server. */
  badge?: Badge
}

/** This process's share of the cache. It holds values only, since a Worker's requests cannot share a promise. */
export type BadgeMemory = Map<string, Entry>

/** The part of the service that a badge needs. Without a store, it is cached in this process alone. */
export interface BadgeService extends Pick<Service, 'now' | 'sleep'> {
  store?: CacheStore
  http: Network & { allowPrivate: boolean }
}

function nullIfStoreIsAway(error: unknown): null {
  if (error instanceof StoreError) return null
  throw error
}

async function loadEntry(
  service: BadgeService,
  key: string,
  endpoint: string,
  admit: () => Promise<void>,
): Promise<Entry> {
  const cached = await service.store?.cached(key).catch(nullIfStoreIsAway)
  const stored = cached ? (JSON.parse(cached) as Entry) : undefined
  if (stored && stored.until > service.now()) return stored
  await admit()
  const options = { endpoint, timeout: TIMEOUT_MS, probe: 'none', compliance: false, lint: true } as const
  const { report, cutShort } = await inspectServer({ ...service.http, ...options, tokens: false })
  if (cutShort) throw new CutShort()
  const tools = report.coverage.complete.tools ? report.entries.tools.length : null
  const seconds = Math.min(Math.max(BADGE_SECONDS, Math.ceil(report.retryAfterSeconds ?? 0)), 3600)
  const entry = { badge: stateBadge(report.state, report.verdict, tools), until: service.now() + seconds * 1000 }
  if (cached !== null) await service.store?.cache(key, JSON.stringify(entry), seconds).catch(nullIfStoreIsAway)
  return entry
}

/** Inspects the server once in `BADGE_SECONDS`, and calls no tools. `admit` runs only before an inspection. */
export async function endpointBadge(
  service: BadgeService,
  memory: BadgeMemory,
  { endpoint, admit }: { endpoint: string; admit: () => Promise<void> },
): Promise<Badge> {
  const key = `badge:${await sha256Hex(withoutFragment(endpoint))}`
  for (let entry = memory.get(key); entry && entry.until > service.now(); entry = memory.get(key)) {
    if (entry.badge) return entry.badge
    await service.sleep(POLL_MS)
  }
  if (memory.size >= MAX_ENTRIES) memory.delete(memory.keys().next().value as string)
  memory.set(key, { until: service.now() + 4 * TIMEOUT_MS })
  try {
    const entry = await loadEntry(service, key, endpoint, admit)
    memory.set(key, entry)
    return entry.badge as Badge
  } catch (error) {
    memory.delete(key)
    throw error
  }
}
