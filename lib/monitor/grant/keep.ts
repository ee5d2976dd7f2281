import { sha256Hex } from '../../base/bytes.ts'
import { sameJson } from '../../base/json/equal.ts'
import { NAME } from '../../base/version.ts'
import { type Grant, type GrantStore, isSameIssuer } from '../../model/grant.ts'
import { GrantBusy, unlessSealed } from '../errors.ts'
import { FORMAT_VERSION, type Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import type { GrantRecord, MonitorOAuth, Renewal } from './records.ts'

/** What a `GrantRecord` seals. */
interface Kept {
  /** The settings that the grant comes from. */
  given: Grant
  endpoint: string
  grant: Grant
}

const RESERVE_TRIES = 10
const RESERVE_PAUSE_MS = 500
const SAVE_TRIES = 3
const SAVE_PAUSE_MS = 1000

/** Records that the store would not take. Each holds the only live refresh token, so this process offers it again. */
const unsaved = new Map<string, { record: GrantRecord; replaces: string }>()

/**
 * The grant to use. An edit keeps the pinned issuer unless it names another, and keeps the live refresh token unless
 * it gives another, since a file that is synced again still holds the spent one.
 */
function grantInForce(given: Grant, endpoint: string, kept: Kept | undefined): Grant {
  if (kept?.given.clientId !== given.clientId) return given
  if (sameJson(kept.given, given) && kept.endpoint === endpoint) return kept.grant
  const { issuer, refreshToken } = kept.grant
  if (given.issuer && issuer && !isSameIssuer(given.issuer, issuer)) return given
  if (kept.given.refreshToken !== given.refreshToken || (given.fromLogin && !refreshToken))
    return { ...given, issuer: given.issuer ?? issuer }
  // A token for the old resource would let the new server into the old one.
  const isSameOrigin = new URL(kept.endpoint).origin === new URL(endpoint).origin
  const resource = kept.endpoint === endpoint || (refreshToken && isSameOrigin) ? kept.grant.resource : undefined
  return { ...given, issuer: given.issuer ?? issuer, refreshToken, resource, accessToken: undefined }
}

export function howToRenew({ publicUrl }: Service, { id, oauth }: Monitor): string {
  if (!oauth?.shown.fromLogin && !oauth?.shown.refreshToken)
    return "To renew the grant, set the monitor's oauth again, with a valid secret, and with issuer if that has moved."
  return `To renew the grant, run "${NAME} login --monitor ${id} --server ${publicUrl ?? 'URL'}", or set the monitor's oauth again.`
}

function createGrantStore(service: Service, monitor: Monitor, { setAt, sealed }: MonitorOAuth): GrantStore {
  const { id, endpoint } = monitor
  const { vault } = service
  const { grants } = service.store

  async function write(record: GrantRecord, replaces: string): Promise<void> {
    unsaved.set(id, { record, replaces })
    for (let tries = 1; ; tries++) {
      try {
        await grants.save(id, record)
        return void unsaved.delete(id)
      } catch (error) {
        if (tries === SAVE_TRIES) throw error
        await service.sleep(SAVE_PAUSE_MS)
      }
    }
  }

  async function latestRecord(): Promise<GrantRecord | undefined> {
    const [stored, left] = [await grants.load(id), unsaved.get(id)]
    if (left?.replaces !== (stored?.stamp ?? '')) return stored
    await write(left.record, left.replaces)
    return left.record
  }

  async function read(): Promise<{ given: Grant; grant: Grant; renewal: Renewal }> {
    const [given, record] = await Promise.all([vault.open<Grant>(id, sealed), latestRecord()])
    // Our settings are old, and their refresh token may be spent.
    if (record && record.setAt > setAt) throw new GrantBusy()
    const kept = record && (await unlessSealed(vault.open<Kept>(id, record.sealed)))
    const grant = grantInForce(given, endpoint, kept)
    const tokenDigest = (await sha256Hex(grant.refreshToken ?? '')).slice(0, 16)
    return { given, grant, renewal: { stamp: record?.stamp ?? '', tokenDigest } }
  }

  async function readReserved(): ReturnType<typeof read> {
    for (let tries = 1; tries <= RESERVE_TRIES; tries++) {
      const latest = await read()
      // Client credentials can be used twice.
      if (!latest.grant.refreshToken || (await grants.reserve(id, latest.renewal))) return latest
      await service.sleep(RESERVE_PAUSE_MS)
    }
    throw new GrantBusy()
  }

  return {
    howToRenew: howToRenew(service, monitor),
    load: async () => (await read()).grant,
    async exclusively(work) {
      const { given, grant, renewal } = await readReserved()
      let isReplaced = false
      try {
        return await work(grant, async (next) => {
          isReplaced = true
          const kept = await vault.seal(id, { given, endpoint, grant: next } satisfies Kept, 'oauth')
          await write({ formatVersion: FORMAT_VERSION, setAt, stamp: crypto.randomUUID(), sealed: kept }, renewal.stamp)
        })
      } finally {
        if (grant.refreshToken && !isReplaced) await grants.release(id, renewal)
      }
    },
  }
}

/** Where a monitor's checks get and keep their tokens. Undefined if it has no grant. */
export function grantStoreOf(service: Service, monitor: Monitor): GrantStore | undefined {
  return monitor.oauth && createGrantStore(service, monitor, monitor.oauth)
}
