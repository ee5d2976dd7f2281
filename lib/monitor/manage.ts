import { sha256Hex } from '../base/bytes.ts'
import { DAY_MS } from '../base/time.ts'
import { checkNow, logCheck } from './check/claim.ts'
import { afterCut } from './check/problem.ts'
import { emptyBaseline, runCheck, stateFor } from './check/run.ts'
import { applyEdit, type Edited, type MonitorEdit } from './edit.ts'
import { CutShort, GrantBusy, keyTaken, noRoom, Refusal } from './errors.ts'
import { withApproved, withCurrentApproved } from './history/approval.ts'
import { withHistory } from './history/record.ts'
import { FORMAT_VERSION, type Monitor } from './records.ts'
import { logFailure, type Service } from './service.ts'
import { DEFAULT_SETTINGS, defaultInterval, plainSettingsOf } from './settings.ts'
import { type Commit, type StoredMonitor, StoreError } from './store.ts'
import { newWebhookSecret, randomName } from './vault.ts'
import type { Webhook, WebhookFault, WebhookSecrets } from './webhooks/records.ts'
import { type WebhookView, webhookView } from './webhooks/view.ts'

/** After a rotation the old secret signs too, for this long, so that a receiver has time to take the new one. */
const OLD_SECRET_MS = DAY_MS

const ACCESS_FIELDS = ['endpoint', 'headers', 'oauth'] as const

async function newToken(): Promise<{ token: string; tokenHash: string }> {
  const token = randomName('mlt', 24)
  return { token, tokenHash: await sha256Hex(token) }
}

export async function isTokenOf(token: string, monitor: Monitor): Promise<boolean> {
  return (await sha256Hex(token)) === monitor.tokenHash
}

async function assertKeyIsFree({ store }: Service, { id, key }: Monitor): Promise<void> {
  if (key === null || [undefined, id].includes(await store.idOfKey(key))) return
  throw keyTaken()
}

async function assertRoomFor(service: Service, monitor: Monitor): Promise<void> {
  if ((await service.store.count()) >= service.maxMonitors) throw noRoom(service.maxMonitors)
  await assertKeyIsFree(service, monitor)
}

/** A monitor with every default, and no real endpoint until an edit gives it one. */
function blankMonitor(service: Service, tokenHash: string): Monitor {
  const now = new Date(service.now()).toISOString()
  return {
    formatVersion: FORMAT_VERSION,
    id: randomName('mon', 12),
    tokenHash,
    endpoint: 'about:blank',
    headerNames: [],
    sealed: null,
    ...plainSettingsOf({ ...DEFAULT_SETTINGS, intervalSeconds: defaultInterval(service.minIntervalSeconds) }),
    webhooks: [],
    targetVersion: 0,
    policyVersion: 0,
    createdAt: now,
    updatedAt: now,
  }
}

/** Checks and seals the settings of a new monitor. Nothing is sent or stored until `registerMonitor`. */
export async function draftMonitor(
  service: Service,
  edit: MonitorEdit & { endpoint: string },
): Promise<Edited & { token: string }> {
  const { token, tokenHash } = await newToken()
  const edited = await applyEdit(service, blankMonitor(service, tokenHash), edit)
  await assertRoomFor(service, edited.monitor)
  return { ...edited, token }
}

async function checkAndStore(service: Service, monitor: Monitor, mayExist: boolean): Promise<StoredMonitor> {
  const startedAt = service.now()
  const [baseline, state] = [emptyBaseline(monitor), stateFor(monitor, undefined)]
  const checked = await runCheck(service, { monitor, baseline, state }, { full: true, silent: true }).then(
    ({ outcome }) => outcome,
    (error: unknown): Commit => {
      if (!(error instanceof CutShort)) throw error
      return { state: afterCut(state, { full: true, now: service.now() }), events: [], deliveries: [] }
    },
  )
  const first = { ...checked, baseline: checked.baseline ?? baseline }
  const outcome = await withHistory(service, { monitor, state: undefined }, first)
  // The snapshot took a while, in which others may have been created, or this one by a repeated request.
  const repeated = mayExist ? await service.store.load(monitor.id) : undefined
  if (repeated) return repeated
  await assertRoomFor(service, monitor)
  await service.store.create(monitor, outcome)
  logCheck(service, monitor.id, outcome, startedAt)
  return { monitor, state: outcome.state }
}

/** Takes the first snapshot and stores the monitor. If the server is down, its first answer will be the baseline. */
export async function registerMonitor(
  service: Service,
  monitor: Monitor,
  { mayExist = false }: { mayExist?: boolean } = {},
): Promise<StoredMonitor> {
  if (!monitor.oauth) return checkAndStore(service, monitor, mayExist)
  // The first check may rotate the refresh token, so the grant is stored before the monitor is.
  const { grants } = service.store
  // An earlier request for this very monitor may have rotated it already, and may still need it.
  const hasGrant = mayExist && (await grants.load(monitor.id)) !== undefined
  if (!hasGrant) await grants.prepare(monitor.id)
  return checkAndStore(service, monitor, mayExist).catch(async (error: unknown) => {
    // After a failed write the monitor may be stored, and a busy grant is in use by a repeat of this request.
    if (!hasGrant && !(error instanceof StoreError || error instanceof GrantBusy)) await grants.remove(monitor.id)
    throw error
  })
}

async function save(service: Service, monitor: Monitor): Promise<Monitor> {
  const saved = { ...monitor, updatedAt: new Date(service.now()).toISOString() }
  await service.store.update(saved)
  return saved
}

/** Whether an edit changes what we see, or how we judge it. */
export function needsCheck(before: Monitor, { monitor, changed }: Edited): boolean {
  return ACCESS_FIELDS.some((field) => changed.includes(field)) || monitor.policyVersion !== before.policyVersion
}

/** Forgets the faults of the webhooks that an edit renewed or removed, and gives the others. */
async function clearFaults({ store }: Service, before: StoredMonitor, edited: Edited): Promise<WebhookFault[]> {
  const left: WebhookFault[] = []
  for (const fault of before.webhookFaults ?? []) {
    const { webhookId } = fault
    const stays =
      edited.monitor.webhooks.some(({ id }) => id === webhookId) && !edited.renewedWebhooks.includes(webhookId)
    if (stays) left.push(fault)
    else await store.setWebhookFault(before.monitor.id, webhookId, undefined)
  }
  return left
}

/** Stores an edited monitor. It is checked at once where that is needed, so that the server's next change is not missed. */
export async function updateMonitor(service: Service, before: StoredMonitor, edited: Edited): Promise<StoredMonitor> {
  if (edited.changed.length === 0) return { ...before, webhookFaults: await clearFaults(service, before, edited) }
  if (edited.changed.includes('key')) await assertKeyIsFree(service, edited.monitor)
  const beginsApproval = edited.monitor.approval && !before.monitor.approval
  const monitor = await save(
    service,
    beginsApproval ? await withCurrentApproved(service, edited.monitor) : edited.monitor,
  )
  if (before.monitor.oauth && !monitor.oauth) await service.store.grants.remove(monitor.id)
  const webhookFaults = await clearFaults(service, before, edited)
  if (monitor.paused || !needsCheck(before.monitor, edited)) return { monitor, state: before.state, webhookFaults }
  await logFailure(service, monitor.id, checkNow(service, monitor.id))
  return { monitor, state: (await service.store.load(monitor.id))?.state, webhookFaults }
}

export async function rotateToken(service: Service, monitor: Monitor): Promise<string> {
  const { token, tokenHash } = await newToken()
  await save(service, { ...monitor, tokenHash })
  return token
}

export async function approveVersion(service: Service, monitor: Monitor, version: string): Promise<Monitor> {
  return save(service, await withApproved(service, monitor, version))
}

export function webhookOf(monitor: Monitor, id: string | undefined): Webhook {
  const webhook = monitor.webhooks.find((one) => one.id === id)
  if (webhook) return webhook
  throw new Refusal('missing', 'This monitor has no such webhook.')
}

export async function rotateSecret(service: Service, monitor: Monitor, webhook: Webhook): Promise<WebhookView> {
  const before = await service.vault.open<WebhookSecrets>(monitor.id, webhook.sealed)
  const secret = newWebhookSecret()
  const previous = { secret: before.secret, until: service.now() + OLD_SECRET_MS }
  const sealed = await service.vault.seal(monitor.id, { ...before, secret, previous }, 'webhooks')
  await save(service, {
    ...monitor,
    webhooks: monitor.webhooks.map((one) => (one === webhook ? { ...one, sealed } : one)),
  })
  return { ...webhookView(webhook), secret }
}
