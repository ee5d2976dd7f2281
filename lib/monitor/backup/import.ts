import * as z from 'zod'
import { listSome, plural, quote } from '../../base/text.ts'
import { DAY_MS } from '../../base/time.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { Refusal, unlessSealed } from '../errors.ts'
import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { type MonitorPast, RETENTION, type Store } from '../store.ts'
import type { Vault } from '../vault.ts'
import type { Attempt, Delivery } from '../webhooks/delivery-records.ts'
import { checksumOf, costOf, type ExportEntry, type ExportPage, PAGE } from './page.ts'

export const ImportResultSchema = z
  .object({
    imported: z.array(z.string()).describe('The ids of the monitors that were added.'),
    skipped: z.array(z.string()).describe('Those that were there already, and stay as they are.'),
    undecryptable: z.array(z.string()).describe('Those that were added with secrets that do not open.'),
  })
  .meta({ id: 'ImportResult' })

async function assertIntact(entries: ExportEntry[]): Promise<void> {
  if (entries.reduce((cost, entry) => cost + costOf(entry), 0) > PAGE.cost) {
    refuse(ARGUMENT_RULES.pastLimit, 'monitors', 'This is more than one page of an export. Post each page by itself.')
  }
  const seen = new Set<string>()
  for (const [index, { checksum, ...content }] of entries.entries()) {
    const location = `monitors[${index}]`
    if ((await checksumOf(content)) !== checksum) {
      refuse(ARGUMENT_RULES.unreadable, location, 'It does not match its checksum, so it was damaged or edited.')
    }
    if (seen.has(content.id)) refuse(ARGUMENT_RULES.unreadable, location, `${content.id} is on this page twice.`)
    seen.add(content.id)
  }
}

async function assertRoomFor({ store, maxMonitors }: Service, monitors: Monitor[]): Promise<void> {
  if (monitors.length > 0 && (await store.count()) + monitors.length > maxMonitors) {
    const limit = plural(maxMonitors, 'monitor')
    throw new Refusal('conflict', `This page would take the instance past its limit of ${limit} (MAX_MONITORS).`)
  }
  for (const { id, key } of monitors) {
    const holder = key === null ? undefined : await store.idOfKey(key)
    if (holder === undefined || holder === id) continue
    throw new Refusal(
      'conflict',
      `${id} has the key ${quote(key)}, which ${holder} has here. Delete that one, or change its key.`,
    )
  }
}

async function opensAll(vault: Vault, { id, sealed, oauth, webhooks }: Monitor): Promise<boolean> {
  const secrets = [sealed, oauth?.sealed ?? null, ...webhooks.map((webhook) => webhook.sealed)].filter(
    (secret) => secret !== null,
  )
  return (await unlessSealed(Promise.all(secrets.map((secret) => vault.open(id, secret))))) !== undefined
}

/** Whether the instance has gone on with a delivery since an earlier import of the same page. */
function wentOn(log: Attempt[], { webhookId, eventId, attempts }: Delivery): boolean {
  return log.some((one) => one.eventId === eventId && one.webhookId === webhookId && one.attempt > attempts)
}

async function pastOf(store: Store, entry: ExportEntry, now: number): Promise<MonitorPast> {
  const log = entry.core || entry.deliveries.length === 0 ? [] : await store.attempts(entry.id)
  return {
    deliveries: entry.deliveries.map((text): Delivery => JSON.parse(text)).filter((one) => !wentOn(log, one)),
    events: entry.events.map((text) => JSON.parse(text)),
    attempts: entry.attempts.filter(({ at }) => now - Date.parse(at) < RETENTION.attemptDays * DAY_MS),
  }
}

/**
 * Adds the monitors of one page. Every refusal comes before the first write. A monitor that is there already is never
 * touched, since going back to an older baseline would report its changes again, and revive a rotated token.
 */
export async function importPage(
  service: Service,
  { monitors: entries }: Pick<ExportPage, 'monitors'>,
  { allowUndecryptable = false }: { allowUndecryptable?: boolean } = {},
): Promise<z.infer<typeof ImportResultSchema>> {
  const { store, vault } = service
  await assertIntact(entries)
  const isThere = await Promise.all(entries.map(async ({ id, core }) => Boolean(core && (await store.load(id)))))
  const wanted = entries.filter((_, index) => !isThere[index])
  const added = wanted.flatMap(({ core }) => core?.settings ?? [])
  await assertRoomFor(service, added)
  const opened = await Promise.all(added.map((monitor) => opensAll(vault, monitor)))
  const undecryptable = added.filter((_, index) => !opened[index]).map(({ id }) => id)
  if (undecryptable.length > 0 && !allowUndecryptable) {
    throw new Refusal(
      'conflict',
      `This instance's ENCRYPTION_KEY is unset, or cannot decrypt the secrets of ${listSome(undecryptable)}. ` +
        'Set the key of the instance that made the export. If that is lost, add ?allowUndecryptable=true and set the secrets again.',
    )
  }
  for (const entry of wanted) {
    // The core comes last, so that a monitor which is there has all that this page holds of it.
    await store.archive.restorePast(entry.id, await pastOf(store, entry, service.now()))
    if (entry.core?.grant) await store.grants.prepare(entry.id, entry.core.grant)
    if (entry.versions?.length) await store.history.restoreSnapshots(entry.id, entry.versions)
    if (entry.core?.approvals) await store.history.putApprovals(entry.id, entry.core.approvals)
    if (entry.core) await store.archive.restoreCore(entry.core)
  }
  const skipped = entries.filter((_, index) => isThere[index])
  return { imported: added.map(({ id }) => id), skipped: skipped.map(({ id }) => id), undecryptable }
}
