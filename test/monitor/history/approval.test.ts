import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ENDPOINT } from '../../engine/results/in-process.ts'
import { ROOT } from '../../support/needs.ts'
import { importAll, STORES } from '../backup/support.ts'
import { skip } from '../instance.ts'
import { instanceWithServer, toolsOf, watched } from './support.ts'

describe.each(STORES)('approval on %s', { timeout: 60_000 }, (store) => {
  it('marks a change until that very version is approved, or the server goes back', async () => {
    const { monitor, changeTo, approve, call, get } = await watched(store, { approval: true, public: true })
    const shown = async () => {
      const [badge, open] = await Promise.all(
        ['badge', 'm'].map((at) => call('GET', `/${at}/${monitor.id}.json`, { token: '' })),
      )
      const waiting = (await call('GET', '/v1/monitors?approved=false')).json.total
      return [
        open.json.status.approved,
        open.json.approved,
        /not approved/.test(badge.json.message),
        badge.json.color === 'orange',
        waiting,
      ]
    }
    const [APPROVED, WAITING] = [
      [true, true, false, false, 0],
      [false, false, true, true, 1],
    ]
    expect(await shown()).toEqual(APPROVED)

    const second = await changeTo('find_book')
    expect(await shown()).toEqual(WAITING)
    expect(await changeTo('list_shelves', 'find_book')).toMatchObject({ version: monitor.status.version })
    expect(await shown()).toEqual(APPROVED)

    const third = await changeTo('burn_book')
    expect((await approve(second.version)).json.status).toMatchObject({
      approved: false,
      approvedVersion: second.version,
    })
    expect(await shown()).toEqual(WAITING)
    expect(toolsOf(await get('/snapshot?version=approved'))).toEqual(['find_book'])
    expect((await get('/compare')).diff.tools).toMatchObject({ added: ['burn_book'], removed: ['find_book'] })

    skip(60)
    const { status } = (await approve(third.version)).json
    expect(await shown()).toEqual(APPROVED)
    expect(Date.now() - Date.parse(status.approvedAt)).toBeLessThan(60_000)
    const { versions, approvals } = await get('/versions')
    expect(approvals.map(({ version }) => version)).toEqual(
      [third, second, monitor.status].map(({ version }) => version),
    )
    expect(versions).toMatchObject(
      approvals.map(({ version, at }, n) => ({ id: version, approvedAt: at, approved: n === 0 })),
    )
  })

  it('begins with the server as it is, needs none for an ignored change, and one for another endpoint', async () => {
    const { changeTo, call, path, server } = await watched(store, { ignore: [{ kind: 'tool-added' }] })
    expect((await changeTo('find_book')).approved).toBeNull()
    const { status } = (await call('PATCH', path, { body: { approval: true } })).json
    expect(status).toMatchObject({ approved: true, approvedVersion: status.version })
    const grown = await changeTo('find_book', 'lend_book')
    expect([grown.approved, grown.version === status.version]).toEqual([true, false])

    server.tools = ['find_book', 'lend_book', 'sell_book']
    const moved = await call('PATCH', path, { body: { endpoint: `${ENDPOINT}/other` } })
    expect(moved.json.status.approved).toBe(false)
    const dead = await call('PATCH', path, { body: { endpoint: `${ENDPOINT}/dead` } })
    expect(dead.json.status).toMatchObject({ version: null, approved: null })
    expect(toolsOf((await call('GET', `${path}/snapshot?version=${moved.json.status.version}`)).json)).toHaveLength(3)
  })

  it('approves the first answer of a server that was down at creation', async () => {
    const { server, create, tick, call } = await instanceWithServer(store)
    server.isDown = true
    const { id, status } = await create({ endpoint: ENDPOINT, approval: true })
    expect(status.approved).toBeNull()
    server.isDown = false
    await tick()
    expect((await call('GET', `/v1/monitors/${id}`)).json.status.approved).toBe(true)
  })

  it('starts a monitor of format 1 from its baseline and its checks', async () => {
    const page = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/format-1/export.json'), 'utf8'))
    skip((Date.parse(page.exportedAt) - Date.now()) / 1000)
    const instance = await instanceWithServer(store)
    await importAll(instance, [page])
    const { id, core, events } = page.monitors.find((entry) => entry.deliveries.length > 0)
    const get = async (rest: string) => (await instance.call('GET', `/v1/monitors/${id}${rest}`)).json
    const checks = async () => (await get('/uptime')).days.reduce((sum, day) => sum + day.checks, 0)
    const changes = events.map((text) => JSON.parse(text)).filter(({ type }) => type === 'server.changed')
    const { versions } = await get('/versions')
    expect(versions).toMatchObject([
      {
        current: true,
        firstSeenAt: changes
          .map(({ timestamp }) => timestamp)
          .sort()
          .at(-1),
      },
    ])
    expect((await get(`/snapshot?at=${core.settings.createdAt}`)).status).toBe(404)
    expect(await checks()).toBe(core.checks.length)

    const before = toolsOf(await get('/snapshot'))
    await instance.call('PATCH', `/v1/monitors/${id}`, { body: { approval: true } })
    await instance.tick(86_400)
    expect((await get('/versions')).versions).toMatchObject([{ current: true }, { id: versions[0].id, approved: true }])
    expect(toolsOf(await get('/snapshot?version=approved'))).toEqual(before)
    expect([await checks(), (await get('')).status.approved]).toEqual([core.checks.length + 1, false])
  })
})

it('says what is wrong with a request', async () => {
  const { call, path, approve } = await watched('KV')
  const answers = await Promise.all([
    ...[
      'at=yesterday',
      'at=2026-01-01&version=current',
      'version=ver_0',
      'version=approved',
      'at=2001-01-01T10:00:00+02:00',
    ].map((query) => call('GET', `${path}/snapshot?${query}`)),
    call('GET', `${path}/compare?from=nothing`),
    call('GET', `${path}/uptime?days=0`),
    approve('current'),
    approve('ver_0'),
  ])
  expect(answers.map(({ status }) => status)).toEqual([400, 400, 404, 404, 404, 404, 400, 400, 404])
  expect(answers[4].json.detail).toBe('No version is kept for 2001-01-01T08:00:00.000Z.')
})

it("shows nothing private in the public JSON or the feed, and one monitor's token opens no other", async () => {
  const { create, call, tick, server } = await instanceWithServer('KV')
  const endpoint = `${new URL(ENDPOINT).origin}/s3cretPathKey9/mcp?key=s3cretQuery`
  const settings = { endpoint, key: 's3cretKey', tags: ['s3cretTag'], headers: { 's3cret-name': 's3cretValue' } }
  const webhooks = [{ url: 'http://127.0.0.1:1/s3cretHook' }]
  const [open, closed] = [await create({ ...settings, webhooks, public: true }), await create({ endpoint: ENDPOINT })]
  server.tools = ['find_book']
  await tick()
  server.isDown = true
  for (const _ of [1, 2]) await tick()
  for (const rest of ['.json', '/feed.atom']) {
    const { status, text } = await call('GET', `/m/${open.id}${rest}`, { token: '' })
    expect([status, text.includes('down')]).toEqual([200, true])
    expect(text).not.toMatch(/s3cret|127\.0\.0\.1:1\b|wh_|mlt_/i)
    expect((await call('GET', `/m/${closed.id}${rest}`, { token: '' })).status).toBe(404)
  }
  for (const token of [open.token, '']) {
    for (const rest of ['versions', 'snapshot?version=current', 'compare', 'uptime']) {
      expect((await call('GET', `/v1/monitors/${closed.id}/${rest}`, { token })).status).toBe(401)
    }
    const body = { version: closed.status.version }
    expect((await call('POST', `/v1/monitors/${closed.id}/approve`, { token, body })).status).toBe(401)
    expect((await call('GET', '/v1/monitors?tag=s3cretTag', { token })).status).toBe(401)
  }
})
