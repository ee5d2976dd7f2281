import type { Page } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { checksumOf } from '../../../lib/monitor/backup/page.ts'
import { dayOf } from '../../../lib/monitor/history/totals.ts'
import { fakeServer, plain } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import {
  alertOf,
  CHROMIUM,
  expectMarkupAsText,
  expectNothingKept,
  expectUsable,
  MARKUP,
  press,
  textOf,
  visit,
  WIDTHS,
  withClock,
} from './browser.ts'

const names = (page: Page) => page.locator('.listed a').allInnerTexts()
const counts = async (page: Page) => (await page.locator('.count').allTextContents()).join(', ')
const shows = (page: Page, text: string) => page.getByRole('main').getByText(text, { exact: true }).waitFor()

async function unlock(page: Page, token = ADMIN_TOKEN) {
  await page.getByLabel('Admin token').fill(token)
  await press(page, 'Show all')
}

describe.skipIf(!CHROMIUM)('the lists of monitors', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  let server: Awaited<ReturnType<typeof fakeServer>>
  let first: { id: string; token: string; statusUrl: string }
  const create = async (settings: object) => (await worker.post('/v1/monitors', settings)).json()
  const asAdmin = (path: string, method = 'GET') =>
    fetch(worker.url + path, { method, headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })

  beforeAll(async () => {
    ;[worker, server] = [await startWorker({ MAX_MONITORS: '400' }), await fakeServer()]
    const settings = { public: true, approval: true, tags: ['secret-tag'], intervalSeconds: 3600 }
    first = await create({ endpoint: server.url, name: `Books ${MARKUP}`, ...settings })
  })
  afterAll(() => server.close())

  describe('with one monitor', () => {
    it.each(WIDTHS)('lists what the browser remembers, or all for the admin, at %i px', async (width) => {
      const { page } = await visit(`${worker.url}/monitors`, width)
      await shows(page, 'None yet')
      await page.goto(`${first.statusUrl}#token=${first.token}`)
      await page.getByLabel('Remember in this browser').check()
      await page.getByRole('link', { name: 'Monitors' }).click()
      await shows(page, 'secret-tag')
      expect(await textOf(page)).toMatch(/Remembered in this browser.*healthy.*100%.*None seen/s)
      await expectMarkupAsText(page)
      await expectUsable(page)

      await unlock(page, first.token)
      expect(await alertOf(page)).toBe('That token was not accepted. This needs the admin token.')
      await page.getByRole('button', { name: /^Forget/ }).click()
      await shows(page, 'None yet')
      await unlock(page)
      await shows(page, 'Worst first')
      await expectMarkupAsText(page)
      await press(page, 'Lock')
      await shows(page, 'None yet')
      await expectNothingKept(page)
    })

    it('says which remembered monitor is gone, and refreshes itself', async () => {
      const { id, statusUrl, token } = await create({ endpoint: server.url, name: 'Short lived' })
      const { page } = await visit(`${statusUrl}#token=${token}`)
      await page.getByLabel('Remember in this browser').check()
      await page.goto(`${worker.url}/monitors`)
      const refresh = await withClock(page)
      await page.getByRole('link', { name: 'Short lived' }).waitFor()
      await asAdmin(`/v1/monitors/${id}`, 'DELETE')
      await refresh()
      await page.getByText('It has been deleted.').waitFor()
    })

    it('shows the public nothing private', async () => {
      const keyed = await fake()
      const secrets = { headers: { 'x-secret': 'secret-value' }, webhooks: [{ url: 'http://127.0.0.2:9/secret-hook' }] }
      const endpoint = `${keyed.origin}/s/secret-path-4f9c1/mcp?key=secret-query`
      keyed.config.bend = () => plain(500, 'Cannot POST /s/secret-path-4f9c1/mcp')
      const made = [
        await create({ ...secrets, endpoint, name: endpoint, key: 'secret-key', tags: ['secret-tag'], public: true }),
        await create({ endpoint: server.url, name: 'secret-monitor' }),
      ]
      const [open, closed] = made.map(({ id }) => id)
      for (const path of ['/status', `/m/${open}`, `/m/${open}.json`, `/m/${open}/feed.atom`]) {
        const text = await (await fetch(worker.url + path)).text()
        expect(text).toContain(keyed.origin)
        expect(text).not.toMatch(new RegExp(`secret-|x-secret|127\\.0\\.0\\.2|${closed}`))
      }
      expect(await (await fetch(`${worker.url}/monitors`)).text()).not.toMatch(/mon_|secret-/)
      const { page } = await visit(`${worker.url}/status`, 1280, { javaScriptEnabled: false })
      expect(await counts(page)).toBe('1 Down, 0 Degraded, 0 Stale, 0 To approve, 1 Healthy, 0 Paused')
      for (const { id } of made) await asAdmin(`/v1/monitors/${id}`, 'DELETE')
    })

    it.each(WIDTHS)('has a status page, at %i px', async (width) => {
      const { page } = await visit(`${worker.url}/status`, width)
      await expectMarkupAsText(page)
      await expectUsable(page)
    })
  })

  describe('with 300 monitors', () => {
    const idOf = (number: number) => `mon_${number.toString(16).padStart(24, '0')}`

    /** A copy of the first monitor. Of each 50, one is down, one degraded, one changed and one paused. */
    async function copyOf({ checksum: _, ...entry }, number: number) {
      const { core } = structuredClone(entry)
      const [id, since] = [idOf(number), new Date().toISOString()]
      const name = `Server ${String(number).padStart(3, '0')}`
      const tags = [number % 3 === 0 ? 'prod' : 'staging', `team-${number % 4}`]
      Object.assign(core.settings, { id, name, tags, public: number % 2 === 1, paused: number % 50 === 5 })
      const { status, version } = core.state
      if (number % 50 === 49) Object.assign(status, { state: 'down', verdict: 'fail', downSince: since })
      if (number % 50 === 20) status.degraded = { reason: 'slow', since, message: 'The handshake took 9 s.' }
      if (number % 50 === 7) [version.id, status.changedAt] = ['ver_other', since]
      if (number === 1) {
        const down = (ago: number) => (ago === 12 ? 60 : ago % 17 === 0 ? 2 : 0)
        const day = (ago: number) => [dayOf(Date.now()) - ago, 288, 288 - down(ago), 0, down(ago), 120, 340]
        core.days = Array.from({ length: 70 }, (_, index) => day(70 - index))
      }
      const content = { ...entry, id, core }
      return { ...content, checksum: await checksumOf(content) }
    }

    beforeAll(async () => {
      const exported = await (await asAdmin('/v1/export')).json()
      const original = exported.monitors.find(({ id }) => id === first.id)
      const copies = await Promise.all(Array.from({ length: 299 }, (_, at) => copyOf(original, at + 1)))
      for (let at = 0; at < copies.length; at += 30) {
        const answer = await worker.post(
          '/v1/import',
          { ...exported, monitors: copies.slice(at, at + 30) },
          ADMIN_TOKEN,
        )
        expect(answer.status, await answer.text()).toBe(200)
      }
    }, 240_000)

    it.each(WIDTHS)('counts, sorts, filters and pages them for the admin, at %i px', async (width) => {
      const { page, requests } = await visit(`${worker.url}/monitors`, width)
      await unlock(page)
      await shows(page, '1 to 50 of 300 monitors')
      expect(requests.filter(({ url }) => url.includes('/v1/'))).toHaveLength(1)
      expect(await counts(page)).toBe('6 Down, 6 Degraded, 0 Stale, 6 To approve, 282 Healthy, 6 Paused')
      const listed = await names(page)
      expect([listed[0], listed[6], listed[12]]).toEqual(['Server 049', 'Server 020', 'Server 007'])
      await expectUsable(page)
      await press(page, 'Next page')
      await shows(page, '51 to 100 of 300 monitors')

      await page.getByRole('button', { name: /To approve/ }).click()
      await shows(page, '6 monitors')
      await page.getByLabel('Tag').selectOption('prod')
      await shows(page, '2 monitors')
      expect(await names(page)).toEqual(['Server 057', 'Server 207'])
      await page.getByLabel('Search').fill('server 207')
      await shows(page, '1 monitor')
      await page.getByRole('link', { name: 'Server 207' }).click()
      await page.getByText('has not been approved').waitFor()
      await page.goBack()
      await shows(page, '1 monitor')
      await page.getByLabel('Search').fill('nothing like it')
      await shows(page, 'No monitor matches')
    })

    it('pages through the public ones without JavaScript', async () => {
      const { page } = await visit(`${worker.url}/status`, 390, { javaScriptEnabled: false })
      const listed = await names(page)
      expect(await counts(page)).toBe('6 Down, 0 Degraded, 0 Stale, 6 To approve, 139 Healthy, 6 Paused')
      await page.getByRole('link', { name: 'Next page' }).click()
      await page.getByRole('link', { name: 'First page' }).waitFor()
      listed.push(...(await names(page)))
      expect(await textOf(page)).toContain('101 to 151 of 151 monitors')
      expect([listed[0], new Set(listed).size]).toEqual(['Server 049', 151])
      expect(listed.filter((name) => /[02468]$/.test(name))).toEqual([])
    })

    it.each(WIDTHS)('draws the days of a long history, at %i px', async (width) => {
      const { page } = await visit(`${worker.url}/m/${idOf(1)}`, width)
      const bars = (kind: string) => page.locator(`.days rect.${kind}`).count()
      expect(await Promise.all(['blank', 'fail', 'warn', 'pass'].map(bars))).toEqual([19, 1, 4, 66])
      await expectUsable(page)
    })
  })
})
