import { describe, expect, it } from 'vitest'
import { emptyInstance, STORES, variablesFor } from '../monitor/backup/support.ts'
import { skip, watch } from '../monitor/instance.ts'
import { deadUrl } from '../servers/listen.ts'

/** The samples, after checking that each line is Prometheus text and each sample follows its declaration. */
async function scrape({ call }) {
  const { status, headers, text } = await call('GET', '/metrics')
  expect([status, headers.get('content-type')]).toEqual([200, 'text/plain; version=0.0.4; charset=utf-8'])
  expect(text).toMatch(/^(# HELP (\w+) .+\n# TYPE \2 (gauge|counter)\n(\2(\{(\w+="[^"\n]*",?)+\})? [\d.]+\n)+)+$/)
  return Object.fromEntries(Array.from(text.matchAll(/^mcp_lookout_(\S+) (.+)/gm), ([, name, n]) => [name, Number(n)]))
}

describe.each(STORES)('/metrics on %s', (store) => {
  const attempts = store === 'KV' ? 'delivery_attempts_logged' : 'delivery_attempts_total'

  it('is all zeros on a new instance', async () => {
    expect(new Set(Object.values(await scrape(await emptyInstance(store))))).toEqual(new Set([0]))
  })

  it('counts checks, states and failed deliveries', async () => {
    const instance = await watch({}, {}, await variablesFor(store))
    await instance.create({ endpoint: await deadUrl() })
    await instance.create({ endpoint: instance.server.url, paused: true })
    instance.receiver.reply.status = 500
    instance.payTo(3)
    await instance.tick()
    expect(await scrape(instance)).toMatchObject({
      'monitors{state="up"}': 1,
      'monitors{state="down"}': 1,
      'monitors{state="paused"}': 1,
      'checks_total{state="up"}': 3,
      'checks_total{state="down"}': 2,
      checks_due: 0,
      scheduling_lag_seconds: 0,
      deliveries_pending: 1,
      [`${attempts}{status="retrying"}`]: 2,
      [`${attempts}{status="failed"}`]: 0,
    })
    // Each tick is later than the longest wait between two attempts, with its jitter.
    for (let tick = 0; tick < 16; tick++) await instance.tick(5 * 3600)
    expect(await scrape(instance)).toMatchObject({ deliveries_pending: 0, [`${attempts}{status="failed"}`]: 1 })
  })

  it('shows the lag when ticks stop', async () => {
    const instance = await watch({}, {}, await variablesFor(store))
    skip(3600)
    const metrics = await scrape(instance)
    expect(metrics.checks_due).toBe(1)
    expect(metrics.scheduling_lag_seconds).toBeGreaterThanOrEqual(3300)
    expect(metrics.scheduling_lag_seconds).toBeLessThan(3600)
  })

  it('keeps the count of checks when a monitor is deleted', async () => {
    const instance = await watch({}, {}, await variablesFor(store))
    await instance.call('DELETE', instance.path)
    expect(await scrape(instance)).toMatchObject({ 'monitors{state="up"}': 0, 'checks_total{state="up"}': 1 })
  })
})

it('costs KV a list for each thousand keys, and no read', async () => {
  const instance = await watch()
  const { entries, operations } = instance.kv
  for (const kind of ['monitor', 'state']) {
    for (let copy = 1; copy < 2500; copy++)
      entries.set(`${kind}:${copy}`, entries.get(`${kind}:${instance.monitor.id}`))
  }
  operations.length = 0
  expect((await scrape(instance))['monitors{state="up"}']).toBe(2500)
  expect(operations).toHaveLength(15)
})
