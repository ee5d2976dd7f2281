import { randomBytes } from 'node:crypto'
import { describe, expect, it } from 'vitest'
import { LIMITS } from '../../../lib/base/limits.ts'
import { deliveriesOf, eventOf } from '../../../lib/monitor/check/events.ts'
import { openService } from '../../../lib/monitor/instance/open-service.ts'
import { watch } from '../instance.ts'
import { emptyInstance, exportAll, importAll, STORES, variablesFor } from './support.ts'

const storeOf = ({ env }) => openService(env, { keepAlive() {} }).store

/** An instance whose one real monitor can be copied, with any baseline and any number of undelivered events. */
async function crowded(store: string) {
  const instance = await watch({}, {}, await variablesFor(store))
  const { monitor, state } = await storeOf(instance).load(instance.monitor.id)
  const baseline = await storeOf(instance).baseline(monitor.id)
  async function copy({ instructions = '', events: count = 0, reason = null } = {}) {
    const settings = { ...monitor, id: `mon_${randomBytes(12).toString('hex')}`, webhooks: [] }
    const data = { state: 'down', since: '', failures: 2, reason }
    const events = Array.from({ length: count }, (_, at) =>
      eventOf(settings, { type: 'server.down', data }, `evt_${randomBytes(16).toString('hex')}`, Date.now() + at),
    )
    const webhooks = [1, 2, 3, 4, 5, 6, 7, 8].map((digit) => ({ id: `wh_${digit}`, minImpact: 'safe' }))
    const deliveries = reason ? [] : deliveriesOf({ ...settings, webhooks }, events, Date.now())
    const report = { ...baseline.report, entries: { ...baseline.report.entries, instructions } }
    await storeOf(instance).create(settings, { state, baseline: { ...baseline, report }, events: [], deliveries: [] })
    const { archive } = storeOf(instance)
    await archive.restorePast(settings.id, { events: [], deliveries, attempts: [] })
    for (let at = 0; at < count; at += 5) {
      await archive.restorePast(settings.id, { events: events.slice(at, at + 5), deliveries: [], attempts: [] })
    }
    return { id: settings.id, events, deliveries }
  }
  return { ...instance, copy }
}

describe.each(STORES.map((from, at) => [from, STORES.at(at - 1)]))('the pages from %s into %s', (from, to) => {
  it('hold each of many monitors once', async () => {
    const [source, target] = [await crowded(from), await emptyInstance(to)]
    const ids = [source.monitor.id]
    for (let made = 0; made < 120; made++) ids.push((await source.copy()).id)
    const pages = await exportAll(source)
    expect(pages).toHaveLength(3)
    expect((await importAll(target, pages)).flatMap(({ imported }) => imported)).toEqual(ids.sort())
  })

  it('go on after a monitor that was deleted meanwhile', async () => {
    const source = await crowded(from)
    for (let made = 0; made < 60; made++) await source.copy()
    const [first, second] = await exportAll(source)
    await source.call('DELETE', `/v1/monitors/${first.monitors.at(-1).id}`)
    expect((await source.call('GET', `/v1/export?cursor=${first.nextCursor}`)).json.monitors).toEqual(second.monitors)
  })

  it('split a monitor with more deliveries than KV can write at once, and may come in any order', async () => {
    const [source, target] = [await crowded(from), await emptyInstance(to)]
    const { id, events, deliveries } = await source.copy({ events: 150 })
    const pages = await exportAll(source)
    expect(pages).toHaveLength(2)
    await importAll(target, [...pages.toReversed(), ...pages])
    expect(await storeOf(target).archive.pending(id)).toHaveLength(deliveries.length)
    expect(await storeOf(target).events(id, 200)).toEqual(events.slice(50).reverse())
  })

  it('queue no delivery again that went out since the first import', async () => {
    const [source, target] = [await crowded(from), await emptyInstance(to)]
    const { id } = await source.copy({ events: 100 })
    const pages = await exportAll(source)
    await importAll(target, pages)
    const late = JSON.parse(pages[1].monitors.find((entry) => entry.id === id).deliveries[0])
    const claim = await storeOf(target).claimDelivery(late)
    const { event: _, ...attempt } = { ...late, attempt: 1, at: new Date().toISOString(), status: 'delivered' }
    await claim.settle(attempt)
    await claim.release()
    await importAll(target, pages)
    expect(await storeOf(target).archive.pending(id)).toHaveLength(799)
  })

  it('fit a body, with snapshots near their limit and large events', { timeout: 120_000 }, async () => {
    const [source, target] = [await crowded(from), await emptyInstance(to)]
    const instructions = randomBytes(LIMITS.storedSnapshotBytes * 0.95).toString('base64')
    const made = [
      await source.copy({ instructions }),
      await source.copy({ instructions, events: 20, reason: '"é'.repeat(80_000) }),
    ]
    const pages = await exportAll(source)
    expect(pages.length).toBeGreaterThan(2)
    await importAll(target, pages)
    for (const { id, events } of made) {
      expect((await storeOf(target).baseline(id)).report.entries.instructions === instructions).toBe(true)
      expect(await storeOf(target).archive.eventIds(id)).toEqual(events.map((event) => event.id).reverse())
    }
  })

  it('carry an event that is nested as deep as a reply may be', async () => {
    const [source, target] = [await crowded(from), await emptyInstance(to)]
    const reason = JSON.parse('['.repeat(LIMITS.nesting) + ']'.repeat(LIMITS.nesting))
    const { id, events } = await source.copy({ events: 1, reason })
    await importAll(target, await exportAll(source))
    expect(await storeOf(target).events(id, 1)).toEqual(events)
  })
})
