import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { PLAIN_FIELDS } from '../../../lib/monitor/settings.ts'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { protectedServer, ROBOT, startIssuer } from '../../servers/issuer.ts'
import { listen } from '../../servers/listen.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import {
  alertOf,
  CHROMIUM,
  expectMarkupAsText,
  expectNothingKept,
  expectNothingOutlivesTab,
  expectUsable,
  focused,
  MARKUP,
  press,
  snippet,
  textOf,
  visit,
  WIDTHS,
  withClock,
} from './browser.ts'

const chartLabel = (page: Page, name: RegExp) => page.getByRole('img', { name }).getAttribute('aria-label')

const unfold = (page: Page, title: string) => page.locator('summary').getByText(title, { exact: true }).click()
const told = (page: Page, sentence: string) => page.getByRole('status').getByText(sentence).waitFor()
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })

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
    const read = (token = created.token) =>
      fetch(`${worker.url}/v1/monitors/${created.id}`, { headers: { authorization: `Bearer ${token}` } })
    const stored = async () => (await read(ADMIN_TOKEN)).json()
    return { ...created, check, read, stored, ownersUrl: `${created.statusUrl}#token=${created.token}` }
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
    expect(await page.locator('svg.uptime rect title').allTextContents()).toHaveLength(4)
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
    expect(await page.locator('#badge pre').textContent()).toMatch(
      /^\[!\[MCP status\]\(http.*\/badge\/mon_\w+\.svg\)\]/,
    )

    server.config.tools.pop()
    await press(page, 'Check now')
    await page.getByRole('status').getByText('1 new event').waitFor()
    expect(await textOf(page)).toMatch(/breaking.*list_shelves.*Deliveries.*delivered.*server\.changed/s)
    expect(await chartLabel(page, /^Uptime/)).toBe('Uptime: 100% over 2 checks')
    expect((await page.locator('svg.uptime rect').first().boundingBox()).width).toBeGreaterThan(100)

    await press(page, 'Run compliance check')
    await page.getByText('6 pass / 0 warn / 0 fail').waitFor()
    await page.locator('summary', { hasText: '6 probes' }).click()
    await page.locator('#probe-initialize > summary').click()
    expect(await snippet(page, 'curl')).toContain(server.url)
    await expectMarkupAsText(page)
    await expectUsable(page)
    await expectNothingOutlivesTab(page)
    expect(requests.map(({ url }) => url).join()).not.toContain(token)
    expect(requests.at(-1).authorization).toBe(`Bearer ${token}`)
  })

  it('takes a token from the fragment, and removes it from the address', async () => {
    const { id, statusUrl, token } = await monitor({ endpoint: (await fake()).url, name: 'Books' })
    for (const fragment of [`token=${ADMIN_TOKEN}`, token]) {
      const { page } = await visit(`${statusUrl}#${fragment}`)
      await page.getByRole('heading', { name: 'Books' }).waitFor()
      await expectNothingOutlivesTab(page)
    }
    const { page } = await visit(`${statusUrl}#token=${token}`)
    await page.getByRole('heading', { name: 'Books' }).waitFor()
    await worker.post(`/v1/monitors/${id}/rotate`, {}, token)
    await press(page, 'Check now')
    await page.getByRole('alert').getByText('needs the token of this monitor').waitFor()
  })

  it.each(WIDTHS)('shows versions, and approves only the one that is shown, at %i px', async (width) => {
    const paid = tool('buy_book', { description: 'Buys a book. Costs $0.01 in USDC, paid with x402.', annotations: {} })
    const server = await fake({ tools: [tool('find_book', { description: 'Finds a book by title.' }), paid] })
    const { ownersUrl, check, stored } = await monitor({ endpoint: server.url, approval: true, intervalSeconds: 150 })
    server.config.tools[0].description = 'Finds a book by author.'
    await check()
    const { page } = await visit(ownersUrl, width)
    await page.getByRole('button', { name: 'Approve' }).waitFor()
    await withClock(page)
    await page.clock.pauseAt(Date.now() + 20_000)
    const words = async (slot: string) => (await page.locator(`${slot} :is(del, ins)`).allTextContents()).join(' > ')
    await page.getByRole('heading', { name: 'Manage' }).waitFor()
    expect(await words('#approval')).toMatch(/^title\.? > author/)
    expect(await textOf(page)).toMatch(/has not been approved.*2 minutes 30 seconds.*not watched.*"buy_book"/s)
    expect(await textOf(page)).toMatch(/Findings.*We tried 1 of 2 tools.*Versions.*current.*approved/s)
    expect(await chartLabel(page, /^Last 90 days/)).toMatch(/100% over \d days? with checks/)

    server.config.tools[0].description = 'Finds a book by colour.'
    await check()
    await press(page, 'Approve')
    await told(page, 'but the server has changed again')
    expect((await stored()).status.approved).toBe(false)
    expect(await words('#approval')).toMatch(/^author\.? > colour/)
    await field(page, 'From').selectOption({ index: 2 })
    await press(page, 'Compare')
    await page.locator('#comparison del').waitFor()
    expect(await words('#comparison')).toMatch(/^title\.? > colour/)
    await unfold(page, 'Day by day')
    await page.clock.resume()
    await expectUsable(page)

    await press(page, 'Approve')
    await told(page, 'The version is approved.')
    expect((await stored()).status.approved).toBe(true)
    expect(await page.getByRole('button', { name: 'Approve' }).count()).toBe(0)
  })

  it.each(WIDTHS)('lets its owner edit every setting, the webhooks and a credential, at %i px', async (width) => {
    const [server, receiver] = [await fake(), await fake({ bend: () => plain(204) })]
    const { statusUrl, stored } = await monitor({ endpoint: server.url, headers: { 'x-key': 'old-key-1234' } })
    const { page } = await visit(`${statusUrl}#token=${ADMIN_TOKEN}`, width)
    for (const title of ['Settings', 'Webhooks', 'Credentials', 'OAuth account', 'Token and deletion'])
      await unfold(page, title)
    await field(page, 'Seconds between checks').fill('soon')
    await press(page, 'Save settings')
    expect(await alertOf(page)).toBe('Seconds between checks: Give a whole number.')

    const typed = {
      name: 'Books',
      key: `books-${width}`,
      intervalSeconds: 600,
      fullIntervalSeconds: 7200,
      failureThreshold: 3,
      timeout: 9000,
      slowMs: 8000,
      tags: ['prod', 'team a'],
      probeTools: ['find_book'],
    }
    for (const [name, value] of Object.entries(typed))
      await page.locator(`#setting-${name}`).fill([value].flat().join('\n'))
    await field(page, 'Changes to ignore').fill('payments\ndescription-changed find_book')
    await field(page, 'Tools to call').selectOption('none')
    for (const label of ['anthropic', 'Public status page', 'Changes need approval', 'list of resources'])
      await page.getByLabel(label).check()
    await press(page, 'Pause')
    await told(page, 'The monitor is paused.')
    expect(await focused(page).textContent()).toBe('Resume')
    await press(page, 'Save settings')
    await told(page, 'The settings are saved.')
    const ignore = [{ kind: 'payments' }, { kind: 'description-changed', subject: 'find_book' }]
    const switches = { public: true, approval: true, watchResources: true, paused: true }
    const expected = { ...typed, ...switches, ignore, probe: 'none', targets: ['anthropic'] }
    expect(Object.keys(expected).sort()).toEqual(PLAIN_FIELDS.toSorted())
    expect(await stored()).toMatchObject(expected)
    await press(page, 'Save settings')
    await told(page, 'Nothing was changed.')
    await press(page, 'Resume')
    await told(page, 'The monitor runs again.')

    expect(await field(page, 'Headers for the server').inputValue()).toBe('x-key: ***')
    await field(page, 'Headers for the server').fill('x-key: new-key-5678')
    await press(page, 'Save headers')
    await told(page, 'The headers are saved.')
    expect(server.log.findLast(({ method }) => method === 'tools/list').headers['x-key']).toBe('new-key-5678')
    expect(await field(page, 'Headers for the server').inputValue()).toBe('x-key: ***')

    await field(page, 'Webhook URL').fill(receiver.url)
    await press(page, 'Add webhook')
    const secret = await snippet(page, 'Webhook secret')
    await press(page, 'Send a test')
    await told(page, 'The test event was delivered.')
    expect(JSON.parse(receiver.log.at(-1).text).type).toBe('webhook.test')
    await unfold(page, 'Edit')
    await page.locator('#webhooks').getByLabel('Changes to send').selectOption('breaking')
    await press(page, 'Save webhook')
    await told(page, 'The webhook is saved.')
    expect((await stored()).webhooks).toMatchObject([{ format: 'json', minImpact: 'breaking' }])
    receiver.config.bend = () => plain(500)
    await press(page, 'Send a test')
    expect(await alertOf(page)).toMatch(/^The test event was not delivered.*500/)
    await expectUsable(page)

    await press(page, 'Dismiss')
    await press(page, 'Replace secret')
    expect(await snippet(page, 'Webhook secret')).not.toBe(secret)
    await press(page, 'Remove')
    await told(page, 'The webhook is removed.')
    expect((await stored()).webhooks).toEqual([])
  })

  it('keeps a token for the tab, or longer if asked, through a rotation and until deletion', async () => {
    const endpoint = (await fake()).url
    const [mine, other] = [await monitor({ endpoint, name: 'Mine' }), await monitor({ endpoint, name: 'Other' })]
    const { page } = await visit(mine.ownersUrl)
    const isOpen = (tab: Page) => tab.getByRole('button', { name: 'Check now' }).waitFor()
    await isOpen(page)
    await page.goto(other.statusUrl)
    await page.getByLabel('Monitor token').fill(mine.token)
    await press(page, 'Unlock')
    expect(await alertOf(page)).toBe('That token does not open this monitor.')
    await page.goto(`${mine.statusUrl}/`)
    await isOpen(page)
    await expectNothingOutlivesTab(page)

    await page.getByLabel('Remember in this browser').check()
    await unfold(page, 'Token and deletion')
    await press(page, 'Replace token')
    await told(page, 'The old token no longer works.')
    expect([(await mine.read()).status, (await mine.read(await snippet(page, 'Token'))).status]).toEqual([401, 200])
    const tab = await page.context().newPage()
    await tab.goto(mine.statusUrl)
    await isOpen(tab)

    await press(page, 'Delete monitor')
    await page.waitForURL('**/monitors')
    expect((await mine.read(ADMIN_TOKEN)).status).toBe(404)
    await expectNothingKept(page)

    await page.goto(other.ownersUrl)
    await press(page, 'Lock')
    await page.getByRole('heading', { name: 'This monitor is private' }).waitFor()
    await expectNothingKept(page)
  })

  it('refreshes itself, for the public and for its owner, and says when it cannot', async () => {
    const server = await fake()
    const { statusUrl, token, check } = await monitor({ endpoint: server.url, public: true })
    const { page } = await visit(statusUrl)
    const refresh = await withClock(page)
    server.config.tools.pop()
    await check()
    await refresh()
    await page.getByText('The server changed (breaking)').waitFor()

    await page.getByLabel('Monitor token').fill(token)
    await press(page, 'Unlock')
    await unfold(page, 'Settings')
    await field(page, 'Name').fill('Half typed')
    server.config.tools.push(tool('new_tool'))
    await check()
    await refresh()
    await page.getByText('The server changed (safe)').waitFor()
    await page.getByText('3 versions').waitFor()
    expect(await focused(page).inputValue()).toBe('Half typed')

    await page.context().setOffline(true)
    await refresh()
    expect(await alertOf(page)).toMatch(/^This page is not up to date/)
  })

  it('connects an OAuth account, by a login or with client credentials', async () => {
    const issuer = await forThisTest(startIssuer())
    const server = await forThisTest(protectedServer(issuer))
    const { ownersUrl, statusUrl, stored } = await monitor({ endpoint: server.url })
    const { page } = await visit(ownersUrl, 390, { mayVisit: issuer.url })
    issuer.state.denies = true
    await unfold(page, 'OAuth account')
    await press(page, 'Connect')
    expect(await alertOf(page)).toContain('Not today')
    await expectUsable(page)

    issuer.state.denies = false
    await page.getByRole('link', { name: 'Go back' }).click()
    await unfold(page, 'OAuth account')
    await press(page, 'Connect')
    await page.getByText('The server answers.').waitFor()
    expect(page.url()).toBe(statusUrl)
    expect((await stored()).oauth.fromLogin).toBe(true)

    await unfold(page, 'OAuth account')
    await press(page, 'Disconnect')
    await told(page, 'The account is disconnected.')
    await field(page, 'How to connect').selectOption('client')
    await field(page, 'Client ID').fill(ROBOT.clientId)
    await field(page, 'Client secret').fill(ROBOT.clientSecret)
    await press(page, 'Connect')
    await told(page, 'The client is saved.')
    expect(await stored()).toMatchObject({ oauth: { clientId: ROBOT.clientId }, status: { state: 'up' } })
    expect(await field(page, 'Client secret').inputValue()).toBe('')
    const kept = (await page.content()) + (await page.evaluate('JSON.stringify(sessionStorage)'))
    expect(issuer.secrets().filter((secret) => kept.includes(secret))).toEqual([])
  })

  it('says that an unknown monitor does not exist', async () => {
    const { page, response } = await visit(`${worker.url}/m/${encodeURIComponent(MARKUP)}`, 390)
    expect(response.status()).toBe(404)
    expect(await textOf(page)).toContain('There is no such monitor.')
    await expectUsable(page)
  })
})
