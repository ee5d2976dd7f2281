import { describe, expect, it } from 'vitest'
import { canonical } from '../../../lib/compare/values.ts'
import { startInstance, watch } from '../instance.ts'
import { emptyInstance, exportAll, importAll, STORES, variablesFor, viewOf } from './support.ts'

const OTHER_KEY = Buffer.alloc(32, 9).toString('base64')

/** A monitor with a credential, a delivered event and one that is still to be delivered. */
async function withAPast(store = 'KV') {
  const settings = { key: 'books', headers: { 'x-api-key': 'header-secret' } }
  const source = await watch({}, settings, await variablesFor(store))
  source.payTo(3)
  await source.tick()
  source.receiver.reply.status = 500
  source.payTo(4)
  await source.tick()
  source.receiver.reply.status = 204
  return source
}

describe.each(STORES.flatMap((from) => STORES.map((to) => [from, to])))('an export from %s into %s', (from, to) => {
  it('keeps tokens, secrets, history and baselines, and the next check reports no change', async () => {
    const [source, target] = [await withAPast(from), await emptyInstance(to)]
    const { monitor, server } = source
    const pages = await exportAll(source)
    for (const secret of [monitor.token, monitor.webhooks[0].secret, 'header-secret', 'secret-path']) {
      expect(JSON.stringify(pages)).not.toContain(secret)
    }
    expect(await importAll(target, pages)).toEqual([{ imported: [monitor.id], skipped: [], undecryptable: [] }])
    const view = await viewOf(target, monitor)
    expect(view).toEqual(await viewOf(source, monitor))
    expect([view.checks.length, view.events.length, view.deliveries.length]).toEqual([3, 2, 3])
    expect((await exportAll(target))[0].monitors).toEqual(pages[0].monitors)

    server.log.length = 0
    await target.tick()
    expect(server.log[0].headers['x-api-key']).toBe('header-secret')
    expect((await target.call('POST', `${source.path}/check`, { token: monitor.token })).json.events).toEqual([])
    expect(source.heard().map(({ id }) => id)).toEqual(view.events.map(({ id }) => id).reverse())

    source.payTo(5)
    await target.tick()
    expect(source.heard()).toHaveLength(3)
  })
})

describe.each(STORES)('an import into %s', (store) => {
  it('undoes nothing when it is repeated', async () => {
    const [source, target] = [await withAPast(), await emptyInstance(store)]
    const { id } = source.monitor
    const pages = await exportAll(source)
    await importAll(target, pages)
    source.payTo(5)
    await target.tick()
    const { token } = (await target.call('POST', `${source.path}/rotate`)).json
    const before = await viewOf(target, { id, token })
    expect(await importAll(target, pages)).toEqual([{ imported: [], skipped: [id], undecryptable: [] }])
    expect(await viewOf(target, { id, token })).toEqual(before)
    await target.tick()
    expect(source.heard()).toHaveLength(3)
  })

  it('brings back a deleted monitor', async () => {
    const instance = await withAPast(store)
    const [pages, before] = [await exportAll(instance), await viewOf(instance, instance.monitor)]
    await instance.call('DELETE', instance.path)
    expect((await exportAll(instance))[0].monitors).toEqual([])
    await importAll(instance, pages)
    expect(await viewOf(instance, instance.monitor)).toEqual(before)
  })

  it('refuses a key that another monitor has', async () => {
    const [source, target] = [await withAPast(), await emptyInstance(store)]
    const other = await target.create({ endpoint: source.server.url, key: 'books' })
    const { status, json } = await target.call('POST', '/v1/import', { body: (await exportAll(source))[0] })
    expect([status, json.detail]).toEqual([409, expect.stringContaining(other.id)])
  })
})

describe('an import', () => {
  const edited = (change: (page) => void) => (page) => {
    change(page)
    return page
  }

  it.each([
    ['a newer format', () => ({ formatVersion: 2, parts: [] }), {}, 400, /format version 2.*Upgrade/],
    ['an error that was saved as a page', () => ({ status: 401 }), {}, 400, /not a page of an export/],
    ['a list of pages', (page) => [page], {}, 400, /not a page of an export/],
    ['a missing part', edited((page) => delete page.monitors[1].events), {}, 400, /monitors\[1\]\.events/],
    [
      'a changed byte',
      edited(({ monitors: [, { core }] }) => Object.assign(core.baseline, { gzip: `A${core.baseline.gzip.slice(1)}` })),
      {},
      400,
      /monitors\[1\].*checksum/,
    ],
    ['a monitor twice', edited(({ monitors }) => monitors.push(monitors[0])), {}, 400, /twice/],
    ['joined pages', (page) => ({ ...page, monitors: Array(30).fill(page.monitors).flat() }), {}, 413, /each page/],
    ['another key', (page) => page, { ENCRYPTION_KEY: OTHER_KEY }, 409, /ENCRYPTION_KEY/],
    ['no key', (page) => page, { ENCRYPTION_KEY: '' }, 409, /ENCRYPTION_KEY/],
    ['too many monitors', (page) => page, { MAX_MONITORS: '1' }, 409, /MAX_MONITORS/],
  ])('refuses %s before it writes anything', async (_what, spoil, variables, status, reason) => {
    const [source, target] = [await watch(), startInstance(variables)]
    await source.create({ endpoint: source.server.url })
    const answer = await target.call('POST', '/v1/import', { body: spoil((await exportAll(source))[0]) })
    expect([answer.status, answer.json.detail]).toEqual([status, expect.stringMatching(reason)])
    expect(target.kv.entries.size).toBe(0)
  })

  it('takes secrets that it cannot open when told to, and names their monitors', async () => {
    const [source, target] = [await watch(), startInstance({ ENCRYPTION_KEY: OTHER_KEY })]
    const [body] = await exportAll(source)
    const { json } = await target.call('POST', '/v1/import?allowUndecryptable=true', { body })
    expect(json).toEqual({ imported: [source.monitor.id], skipped: [], undecryptable: [source.monitor.id] })
  })

  it('takes a page whose keys were sorted', async () => {
    const [source, target] = [await withAPast(), startInstance()]
    await importAll(target, JSON.parse(canonical(await exportAll(source))))
    expect(await viewOf(target, source.monitor)).toEqual(await viewOf(source, source.monitor))
  })

  it('can be repeated whichever write it broke off at', async () => {
    const source = await withAPast()
    const [body] = await exportAll(source)
    const whole = startInstance()
    await importAll(whole, [body])
    const writes = whole.kv.operations.filter((operation) => operation.startsWith('put'))
    expect(writes).toHaveLength(9 + body.monitors.flatMap(({ versions = [] }) => versions).length)
    for (const write of writes) {
      const target = startInstance()
      target.kv.hooks.before = (operation) => {
        if (operation === write) throw new Error('KV is away')
      }
      expect((await target.call('POST', '/v1/import', { body })).status).toBe(503)
      target.kv.hooks.before = undefined
      await importAll(target, [body])
      expect((await exportAll(target))[0].monitors).toEqual(body.monitors)
    }
  })
})

describe('the routes of the operator', () => {
  it.each([
    ['GET', '/v1/export'],
    ['POST', '/v1/import'],
    ['GET', '/metrics'],
  ])('keep %s %s for the admin token', async (method, path) => {
    const { call, monitor } = await watch()
    for (const token of ['', monitor.token]) expect((await call(method, path, { token })).status).toBe(401)
  })

  it('refuse a cursor that no page gave', async () => {
    expect((await startInstance().call('GET', '/v1/export?cursor=null')).status).toBe(400)
  })

  it('export no monitor that KV shows only a part of', async () => {
    const { call, kv, monitor } = await watch()
    kv.entries.delete(`state:${monitor.id}`)
    const { status, json } = await call('GET', '/v1/export')
    expect([status, json.detail]).toEqual([503, expect.stringContaining('Try again')])
  })
})
