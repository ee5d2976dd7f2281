import { sha256Hex, utf8 } from '../base/bytes.ts'
import { canonical } from '../compare/values.ts'
import { KeyReused, Refusal, unlessSealed } from './errors.ts'
import { isTokenOf, registerMonitor } from './manage.ts'
import type { Monitor } from './records.ts'
import type { Service } from './service.ts'
import type { StoredMonitor } from './store.ts'
import { createVault } from './vault.ts'

/** For how long a creation can be repeated. */
const REPEAT_SECONDS = 86_400

export interface Repeatable {
  /** The idempotency key, with whatever else sets its caller apart. */
  secret: string[]
  request: object
}

/**
 * Creates a monitor once, however often it is asked for. The draft, with its token and secrets, is stored before the
 * first check, so a repeat that comes while that runs, or after it died, ends in the same monitor. The draft is
 * encrypted under the key and the request, which the store never sees.
 */
export async function createOnce<Draft extends { monitor: Monitor; token: string }>(
  service: Service,
  { secret, request }: Repeatable,
  makeDraft: () => Promise<Draft>,
): Promise<{ draft: Draft; stored: StoredMonitor }> {
  const { store } = service
  const name = `creation:${await sha256Hex(JSON.stringify(['name', secret]))}`
  const keyText = JSON.stringify(['key', secret, canonical(request)])
  const vault = createVault(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(keyText))))
  const sealed =
    (await store.cached(name)) ??
    (await store.cacheFirst(name, await vault.seal(name, await makeDraft(), 'body'), REPEAT_SECONDS))
  const draft = await unlessSealed(vault.open<Draft>(name, sealed))
  if (!draft) throw new KeyReused()

  const { id } = draft.monitor
  const wasCreated = await store.cached(`created:${id}`)
  let stored = await store.load(id)
  if (!stored && wasCreated) {
    throw new Refusal('conflict', `This Idempotency-Key created ${id}, which has been deleted. Give a new key.`)
  }
  stored ??= await registerMonitor(service, draft.monitor, { mayExist: true })
  if (!wasCreated) await store.cacheFirst(`created:${id}`, 'yes', REPEAT_SECONDS)
  if (await isTokenOf(draft.token, stored.monitor)) return { draft, stored }
  throw new Refusal('conflict', `This Idempotency-Key created ${id}, whose token has since been replaced.`)
}
