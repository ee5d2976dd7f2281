import { readFile } from 'node:fs/promises'
import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { deadUrl } from '../../servers/listen.ts'
import { fake } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import {
  alertOf,
  CHROMIUM,
  expectMarkupAsText,
  expectNothingOutlivesTab,
  expectUsable,
  focused,
  MARKUP,
  press,
  snippet,
  textOf,
  visit,
  WIDTHS,
} from './browser.ts'

async function submit(page: Page, endpoint: string) {
  await page.getByLabel('Endpoint', { exact: true }).fill(endpoint)
  await page.keyboard.press('Enter')
}

const verdict = (page: Page) => page.getByRole('heading', { name: /^Verdict/ }).textContent()
const toolRow = (page: Page, name: string) =>
  page
    .locator('.tool')
    .filter({ has: page.getByText(name, { exact: true }) })
    .innerText()

describe.skipIf(!CHROMIUM)('the home page', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })

  it.each(WIDTHS)('reports on a server and starts a monitor, at %i px', async (width) => {
    const server = await fake({
      tools: [tool('find_book'), tool('books.list')],
      paymentRequests: { find_book: paymentRequired({ extra: { name: 'USDC', version: '2' } }) },
    })
    const { page } = await visit(worker.url, width)
    await expectUsable(page)
    await page.getByLabel('anthropic').check()
    await submit(page, server.url)

    expect(await verdict(page)).toMatch(/^Verdict: fail/)
    expect(await focused(page).textContent()).toMatch(/^Verdict/)
    expect(await textOf(page)).toMatch(/Fix: .*"USD Coin"/)
    for (const summary of await page.locator('.tool > summary').all()) await summary.click()
    expect(await toolRow(page, 'find_book')).toMatch(/0\.01 USDC on Base.*anthropic: ok/s)
    expect(await toolRow(page, 'find_book')).toMatch(/~\d+ tokens/)
    expect(await textOf(page)).toMatch(/\d+ tokens \(estimate\)/)
    expect(await toolRow(page, 'books.list')).toMatch(/free.*anthropic: error/s)
    expect(await textOf(page)).toMatch(/\d+ pass \/ 0 warn \/ 0 fail/)

    await page.locator('#probes .fold > summary').press('Enter')
    await page.locator('summary', { hasText: 'tools/list' }).press('Enter')
    expect(await snippet(page, 'Request')).toContain(`POST ${server.url}`)
    expect(await snippet(page, 'Response')).toContain('"find_book"')
    await press(page, 'Copy curl')
    await page.getByRole('button', { name: 'Copied curl' }).waitFor()
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/^curl .*tools\/list/)
    await expectUsable(page)

    await page.getByLabel('Webhook URL').fill(`${server.origin}/hook`)
    await page.getByLabel('Public status page').check()
    await press(page, 'Monitor this server')
    const token = await snippet(page, 'Token')
    const [, badgeUrl, id] = /^\[!\[.+\]\((.+)\)\]\(.+\/m\/(.+)\)$/.exec(await snippet(page, 'Badge Markdown'))
    expect(await snippet(page, 'Webhook secret')).toMatch(/^whsec_/)
    expect(await focused(page).textContent()).toBe('Monitor created')
    expect((await fetch(badgeUrl)).status).toBe(200)
    const stored = await fetch(`${worker.url}/v1/monitors/${id}`, { headers: { authorization: `Bearer ${token}` } })
    expect(await stored.json()).toMatchObject({ endpoint: server.url, public: true, targets: ['anthropic'] })
    await expectUsable(page)
    await expectNothingOutlivesTab(page)
  })

  const monitorsOf = async (endpoint: string) => {
    const listed = await fetch(`${worker.url}/v1/monitors`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })
    return (await listed.json()).monitors.filter((monitor) => monitor.endpoint === endpoint)
  }

  it.each(WIDTHS)("keeps a new monitor's secrets until they are dismissed, at %i px", async (width) => {
    const pay = tool('buy_book', { description: 'Buys a book. Costs $0.01 in USDC, paid with x402.', annotations: {} })
    const [server, other] = [await fake({ tools: [pay] }), await fake()]
    const { page } = await visit(worker.url, width)
    await submit(page, server.url)
    await verdict(page)
    const offer = await page.locator('#monitor-form').innerText()
    expect(offer).toContain('No price or payee is watched for "buy_book"')
    expect(offer).not.toMatch(/are watched too|payee changes/)

    await page.getByLabel('Name').fill('x'.repeat(201))
    await press(page, 'Monitor this server')
    expect(await alertOf(page)).toBe('Name: Use at most 200 characters.')
    await page.getByLabel('Name').fill('Books')
    await page.getByLabel('Webhook URL').fill(`${server.origin}/hook`)
    const held = page.waitForRequest('**/v1/monitors')
    let release: () => void
    await page.route('**/v1/monitors', (route) => (release = () => route.continue()))
    await press(page, 'Monitor this server')
    await held
    await submit(page, other.url)
    await page.locator('#monitor-form').getByText(other.url).waitFor()
    release()
    const [token, secret, address] = [
      await snippet(page, 'Token'),
      await snippet(page, 'Webhook secret'),
      await snippet(page, 'Address'),
    ]
    expect(await page.locator('#created').innerText()).toMatch(/does not call "buy_book".*"Also call these tools"/)
    expect(await page.locator('#monitor-form').isVisible()).toBe(true)
    await expectUsable(page)

    await submit(page, server.url)
    await page.locator('#monitor-form').getByText(server.url).waitFor()
    expect(await snippet(page, 'Token')).toBe(token)
    await page.reload()
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save as a file')])
    expect(await readFile(await download.path(), 'utf8')).toContain(
      `Address: ${address}\nToken: ${token}\nWebhook secret: ${secret}\n`,
    )

    const opening = page.context().waitForEvent('page')
    await page.getByRole('link', { name: 'Open the status page' }).click()
    const opened = await opening
    await opened.getByRole('button', { name: 'Check now' }).waitFor()
    expect(opened.url()).toBe(address)

    await press(page, 'Dismiss')
    await page.reload()
    expect(await page.content()).not.toContain(token)
    expect(await page.evaluate('JSON.stringify(sessionStorage)')).not.toContain(secret)
  })

  it.each(WIDTHS)('carries nothing over to another server, at %i px', async (width) => {
    const [first, second] = [await fake(), await fake()]
    const { page } = await visit(worker.url, width)
    await page.getByLabel('Header').fill('X-Key: for-the-first')
    await submit(page, first.url)
    await page.locator('#monitor-form').getByText(first.url).waitFor()
    await page.getByLabel('Name').fill('First')
    await page.getByLabel('Webhook URL').fill(`${first.origin}/hook`)
    await page.getByLabel('Public status page').check()
    await page.getByLabel('Endpoint', { exact: true }).fill(second.url)
    await press(page, 'Monitor this server')
    expect(await alertOf(page)).toContain('Validate it first')

    await press(page, 'Validate')
    await page.locator('#monitor-form').getByText(second.url).waitFor()
    expect(await textOf(page)).toContain(`What you gave in "Headers" was for ${first.origin}, so it was removed.`)
    await press(page, 'Monitor this server')
    await snippet(page, 'Token')
    expect(await monitorsOf(first.url)).toEqual([])
    const [made] = await monitorsOf(second.url)
    expect([made.name, made.headers, made.webhooks, made.public]).toEqual([new URL(second.url).host, {}, [], false])
    expect(second.log.filter(({ headers }) => headers['x-key'])).toEqual([])
  })

  it.each([
    [390, ''],
    [1280, 'Renamed'],
  ])('makes one monitor if the answer is lost, at %i px with the name "%s" typed afterwards', async (width, name) => {
    const server = await fake()
    const { page } = await visit(worker.url, width)
    await submit(page, server.url)
    await page.getByLabel('Webhook URL').fill(`${server.origin}/hook`)
    await page.route('**/v1/monitors', (route) => route.fetch().then(() => route.abort('connectionreset')), {
      times: 1,
    })
    await press(page, 'Monitor this server')
    expect(await alertOf(page)).toContain('did not answer')
    const [first] = await monitorsOf(server.url)

    await page.getByLabel('Name').fill(name)
    await press(page, 'Monitor this server')
    const headers = { authorization: `Bearer ${await snippet(page, 'Token')}` }
    expect(await snippet(page, 'Webhook secret')).toMatch(/^whsec_/)
    expect(await monitorsOf(server.url)).toMatchObject([{ id: first.id, name: name || first.name }])
    expect((await fetch(`${worker.url}/v1/monitors/${first.id}`, { headers })).status).toBe(200)
  })

  it("keeps markup in a server's name, tools and errors as text", async () => {
    const server = await fake({
      serverInfo: { name: MARKUP, version: '1\u202e.0' },
      tools: [tool(MARKUP, { description: `About ${MARKUP}` }), tool('odd', { description: { isEscaped: true } })],
    })
    const { page } = await visit(worker.url, 390)
    await submit(page, server.url)
    await verdict(page)
    for (const summary of await page.locator('summary').all()) await summary.click()
    expect(await textOf(page)).toContain(`${MARKUP} 1<U+202E>.0`)
    expect(await textOf(page)).toContain(`About ${MARKUP}`)
    await expectMarkupAsText(page)

    server.config.bend = (seen) => rpcError(seen, -32603, `\`no\` ${MARKUP}`)
    await submit(page, server.url)
    await page.getByText(`\`no\` ${MARKUP}`).first().waitFor()
    await expectMarkupAsText(page)
    await expectUsable(page)
  })

  it('sends the header to the server, and never shows it or puts it in a URL', async () => {
    const server = await fake({ bend: ({ headers }) => headers['x-key'] !== 'open: sesame' && plain(401) })
    const { page, requests } = await visit(worker.url)
    await page.getByLabel('Header').fill('open sesame')
    await submit(page, server.url)
    expect(await alertOf(page)).toContain('"Name: value"')
    expect(server.log).toEqual([])

    await page.getByLabel('Header').fill('X-Key: open: sesame')
    await submit(page, server.url)
    expect(await verdict(page)).toMatch(/^Verdict: pass/)
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download JSON')])
    const saved = await readFile(await download.path(), 'utf8')
    expect(JSON.parse(saved).entries.serverName).toBe('books')
    expect([saved, await page.content(), JSON.stringify(requests)].join()).not.toContain('sesame')
  })

  it('shows progress, which can be cancelled', async () => {
    const server = await fake({ bend: () => 'handled' })
    const { page } = await visit(worker.url, 390)
    await submit(page, server.url)
    await page.getByText('Validating…').waitFor()
    await expectUsable(page)
    await press(page, 'Cancel')
    await page.getByText('Validating…').waitFor({ state: 'hidden' })
    expect(await page.getByRole('alert').allInnerTexts()).toEqual(['', ''])
    await submit(page, await deadUrl())
    expect(await verdict(page)).toContain('The server is down.')
  })

  it('says why a request was refused, or never arrived', async () => {
    const { page } = await visit(worker.url)
    await submit(page, 'ftp://127.0.0.1/mcp')
    expect(await alertOf(page)).toMatch(/^Endpoint: .*http/)
    await expectUsable(page)
    await page.context().setOffline(true)
    await submit(page, await deadUrl())
    await page.getByRole('alert').getByText('instance did not answer').waitFor()
  })

  it('asks for each token that a closed instance needs', async () => {
    const closed = await startWorker({ API_TOKEN: 'api-secret', OPEN_REGISTRATION: 'false' })
    const server = await fake()
    const { page, requests } = await visit(closed.url)
    const answer = async (token: string) => {
      await page.keyboard.press('ControlOrMeta+A')
      await page.keyboard.type(`${token}\n`)
    }
    await submit(page, server.url)
    expect(await alertOf(page)).toBe('This instance needs its API token.')
    await answer('wrong')
    await page.getByText('That token was not accepted').waitFor()
    await answer('api-secret')
    expect(await verdict(page)).toMatch(/^Verdict: pass/)

    await press(page, 'Monitor this server')
    expect(await alertOf(page)).toMatch(/^On this instance, creating a monitor needs the admin token/)
    await expectUsable(page)
    await answer(ADMIN_TOKEN)
    expect(await snippet(page, 'Token')).toMatch(/^mlt_/)
    expect(requests.map(({ url }) => url).join()).not.toMatch(/secret|token/)
    expect(server.log.filter(({ headers }) => headers.authorization)).toEqual([])
    await expectNothingOutlivesTab(page)
  })
})
