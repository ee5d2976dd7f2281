import { sha256Hex, utf8 } from '../base/bytes.ts'
import { DAY_SECONDS } from '../base/time.ts'
import { canonical } from '../compare/values.ts'
import { KeyReused, Refusal, unlessSealed } from './errors.ts'
import { isTokenOf, registerMonitor } from './manage.ts'
import type { Monitor } from './records.ts'
import { logFailure, type Service } from './service.ts'
import type { StoredMonitor } from './store.ts'
import { createVault } from './vault.ts'

/** For how long a creation can be repeated. */
const REPEAT_SECONDS = DAY_SECONDS

/** For how long a repeat is given the token, where its key could be guessed or it comes from another address. */
const DOUBTFUL_REPEAT_SECONDS = 3600

export interface Caller {
  /** The idempotency key, with whatever else sets its caller apart. */
  secret: string[]
  /** Absent for the admin, who may have any monitor's token. */
  guest?: { address: string; isKeyRandom: boolean }
}

/** Once its token has been used, a monitor's owner is known to have it, and no repeat needs it. */
export async function noteTokenUse(service: Service, { id, createdAt }: Monitor): Promise<void> {
  const { store, now } = service
  if (now() - Date.parse(createdAt) > REPEAT_SECONDS * 1000) return
  const note = async (): Promise<void> => {
    if ((await store.cached(`created:${id}`)) === 'guest') await store.cacheFirst(`used:${id}`, 'yes', REPEAT_SECONDS)
  }
  await logFailure(service, id, note())
}

/** Why a repeat is not given the token. `from` is the address of the first request. */
async function reasonToWithhold(
  { store, now }: Service,
  { guest }: Caller,
  { monitor, from }: { monitor: Monitor; from?: string },
): Promise<string | undefined> {
  if (!guest) return undefined
  const isDoubtful = !guest.isKeyRandom || guest.address !== from
  if (isDoubtful && now() - Date.parse(monitor.createdAt) > DOUBTFUL_REPEAT_SECONDS * 1000)
    return 'more than an hour ago'
  return (await store.cached(`used:${monitor.id}`)) && 'whose token is already in use'
}

/**
 * Creates a monitor once, however often it is asked for. The draft, with its token and secrets, is stored before the
 * first check, so a repeat that comes while that runs, or after it died, ends in the same monitor. The draft is
 * encrypted under the key and the request, which the store never sees.
 */
export async function createOnce<Draft extends { monitor: Monitor; token: string }>(
  service: Service,
  { request, ...caller }: Caller & { request: object },
  makeDraft: () => Promise<Draft>,
): Promise<{ draft: Draft; stored: StoredMonitor }> {
  const [{ store }, { secret, guest }] = [service, caller]
  const name = `creation:${await sha256Hex(JSON.stringify(['name', secret]))}`
  const keyText = JSON.stringify(['key', secret, canonical(request)])
  const vault = createVault(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(keyText))))
  const sealed =
    (await store.cached(name)) ??
    (await store.cacheFirst(
      name,
      await vault.seal(name, { ...(await makeDraft()), from: guest?.address }, 'body'),
      REPEAT_SECONDS,
    ))
  const draft = await unlessSealed(vault.open<Draft & { from?: string }>(name, sealed))
  if (!draft) throw new KeyReused()

  const { id } = draft.monitor
  const wasCreated = await store.cached(`created:${id}`)
  let stored = await store.load(id)
  if (!stored && wasCreated) {
    throw new Refusal('conflict', `This Idempotency-Key created ${id}, which has been deleted. Give a new key.`)
  }
  const reason = stored && (await reasonToWithhold(service, caller, draft))
  if (reason) {
    // A stranger may have guessed the key, and the id alone opens a private monitor's badge.
    throw new Refusal(
      'conflict',
      `This Idempotency-Key created a monitor ${reason}, so the token is not shown again. For another monitor, give a new key.`,
    )
  }
  stored ??= await registerMonitor(service, draft.monitor, { mayExist: true })
  if (!wasCreated) await store.cacheFirst(`created:${id}`, guest ? 'guest' : 'admin', REPEAT_SECONDS)
  if (await isTokenOf(draft.token, stored.monitor)) return { draft, stored }
  throw new Refusal('conflict', `This Idempotency-Key created ${id}, whose token has since been replaced.`)
}
