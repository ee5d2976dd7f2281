import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { listen } from '../../servers/listen.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import {
  CHROMIUM,
  expectMarkupAsText,
  expectNothingKept,
  expectUsable,
  focused,
  MARKUP,
  press,
  snippet,
  textOf,
  visit,
  WIDTHS,
} from './browser.ts'

const chartLabel = (page: Page, name: RegExp) => page.getByRole('img', { name }).getAttribute('aria-label')

function readFeed(xml: string) {
  const feed = new DOMParser().parseFromString(xml, 'application/xml')
  const texts = (selector: string) => Array.from(feed.querySelectorAll(selector), (node) => node.textContent)
  return {
    errors: texts('parsererror'),
    title: texts('feed > title'),
    entries: texts('entry > title'),
    contents: texts('content'),
  }
}

describe.skipIf(!CHROMIUM)("a monitor's page", () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })

  async function monitor(settings: object) {
    const created = await (await worker.post('/v1/monitors', settings)).json()
    const check = async () =>
      expect((await worker.post(`/v1/monitors/${created.id}/check`, {}, created.token)).status).toBe(200)
    return { ...created, check }
  }

  it.each(WIDTHS)("shows a public monitor's state, charts and changes, at %i px", async (width) => {
    const server = await fake({ tools: [tool('find_book', { description: 'Finds a book by its title.' })] })
    const { statusUrl, check } = await monitor({ endpoint: server.url, name: `Books ${MARKUP}\uffff`, public: true })
    server.config.tools[0].description = `Finds a book by ${MARKUP}\u0007 title.`
    await check()
    server.config.bend = (seen) => rpcError(seen, -32603, MARKUP, 500)
    await check()
    const { page } = await visit(statusUrl, width)
    expect(await textOf(page)).toContain('We try again before we call it down.')

    await check()
    await page.reload()
    expect(await textOf(page)).toMatch(/Down since.*The server went down.*The server changed \(risky\)/s)
    expect(await chartLabel(page, /^Uptime/)).toBe('Uptime: 50% over 4 checks')
    expect(await chartLabel(page, /^Latency/)).toMatch(/Median \d+ ms/)
    expect(await page.locator('svg rect title').allTextContents()).toHaveLength(4)
    expect(await page.getByRole('deletion').allTextContents()).toEqual(['its'])
    expect((await page.getByRole('insertion').allTextContents()).join('')).toBe(`${MARKUP}<U+0007>`)
    expect(await page.getByRole('button', { name: 'Check now' }).count()).toBe(0)
    expect(await page.title()).toContain(MARKUP)
    await expectMarkupAsText(page)
    await expectUsable(page)

    const feed = await fetch(worker.url + (await page.getByRole('link', { name: 'Atom feed' }).getAttribute('href')))
    expect(feed.headers.get('content-type')).toMatch(/^application\/atom\+xml/)
    expect(await page.evaluate(readFeed, await feed.text())).toEqual({
      errors: [],
      title: [`Books ${MARKUP}\ufffd`],
      entries: ['The server went down', 'The server changed (risky)'],
      contents: [expect.stringContaining(MARKUP), expect.stringContaining(`{+${MARKUP}<U+0007>+}`)],
    })
  })

  it("shows the public no more of the endpoint than its origin, even in the server's own words", async () => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
    const front = await forThisTest(
      listen(
        async (request, response) => {
          const body = request.method === 'POST' ? Buffer.concat(await request.toArray()) : undefined
          const answer = await fetch(server.url, { method: request.method, body })
          response.writeHead(answer.status, { 'content-type': 'application/json' }).end(await answer.text())
        },
        { path: '/s/k3y-in-the-path/mcp' },
      ),
    )
    const { statusUrl, check } = await monitor({ endpoint: `${front.url}?key=in-the-query`, public: true })
    server.config.instructions = `Connect to ${front.url} with k3y-in-the-path.`
    server.config.paymentRequests.find_book = paymentRequired({}, { resource: { url: front.url } })
    await check()
    server.config.bend = () => plain(500, 'Cannot POST /s/k3y-in-the-path/mcp')
    await check()
    await check()
    for (const url of [statusUrl, `${statusUrl}/feed.atom`]) {
      const text = await (await fetch(url)).text()
      expect(text).toContain(`Connect to ${front.origin} with`)
      expect(text).toContain('Cannot POST')
      expect(text).not.toMatch(/k3y|\/s\/|in-the-query/)
    }
  })

  it.each(WIDTHS)('opens a private monitor with its token alone, at %i px', async (width) => {
    const [server, receiver] = [await fake(), await fake({ bend: () => plain(204) })]
    const { statusUrl, token } = await monitor({
      endpoint: server.url,
      name: `Hidden ${MARKUP}`,
      webhooks: [{ url: receiver.url }],
    })
    const { page, requests, response } = await visit(statusUrl, width)
    expect(await response.text()).not.toMatch(new RegExp(`Hidden|:${server.port}|Uptime|feed`))
    expect((await fetch(`${statusUrl}/feed.atom`)).status).toBe(404)
    await page.getByLabel('Monitor token').fill('mlt_wrong')
    await press(page, 'Unlock')
    await page.getByRole('alert').getByText('That token does not open this monitor.').waitFor()
    await expectUsable(page)

    await page.getByLabel('Monitor token').fill(token)
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Check now' }).waitFor()
    expect(await focused(page).textContent()).toBe(`Hidden ${MARKUP}`)
    expect(await textOf(page)).toMatch(/The server answers\..*Nothing has changed.*Nothing sent yet/s)

    server.config.tools.pop()
    await press(page, 'Check now')
    await page.getByRole('status').getByText('1 new event').waitFor()
    expect(await textOf(page)).toMatch(/breaking.*list_shelves.*Deliveries.*delivered.*server\.changed/s)
    expect(await chartLabel(page, /^Uptime/)).toBe('Uptime: 100% over 2 checks')
    expect((await page.locator('svg rect').first().boundingBox()).width).toBeGreaterThan(100)

    await press(page, 'Run compliance check')
    await page.getByText('6 pass / 0 warn / 0 fail').waitFor()
    await page.locator('summary').first().click()
    expect(await snippet(page, 'curl')).toContain(server.url)
    await expectMarkupAsText(page)
    await expectUsable(page)
    await expectNothingKept(page)
    expect(requests.map(({ url }) => url).join()).not.toContain(token)
    expect(requests.at(-1).authorization).toBe(`Bearer ${token}`)
  })

  it('takes a token from the fragment, and removes it from the address', async () => {
    const { id, statusUrl, token } = await monitor({ endpoint: (await fake()).url, name: 'Books' })
    for (const fragment of [`token=${ADMIN_TOKEN}`, token]) {
      const { page } = await visit(`${statusUrl}#${fragment}`)
      await page.getByRole('heading', { name: 'Books' }).waitFor()
      await expectNothingKept(page)
    }
    const { page } = await visit(`${statusUrl}#token=${token}`)
    await page.getByRole('heading', { name: 'Books' }).waitFor()
    await worker.post(`/v1/monitors/${id}/rotate`, {}, token)
    await press(page, 'Check now')
    await page.getByRole('alert').getByText('needs the token of this monitor').waitFor()
  })

  it('says that an unknown monitor does not exist', async () => {
    const { page, response } = await visit(`${worker.url}/m/${encodeURIComponent(MARKUP)}`, 390)
    expect(response.status()).toBe(404)
    expect(await textOf(page)).toContain('There is no such monitor.')
    await expectUsable(page)
  })
})
