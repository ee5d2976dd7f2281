import { readFile } from 'node:fs/promises'
import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { paymentRequired, plain, rpcError, tool } from '../../servers/fake.ts'
import { deadUrl } from '../../servers/listen.ts'
import { fake } from '../../support/servers.ts'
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

async function submit(page: Page, endpoint: string) {
  await page.getByLabel('Endpoint').fill(endpoint)
  await page.keyboard.press('Enter')
}

const verdict = (page: Page) => page.getByRole('heading', { name: /^Verdict/ }).textContent()
const alert = (page: Page) => page.getByRole('alert').filter({ hasText: /./ }).innerText()
const toolRow = (page: Page, name: string) =>
  page
    .getByRole('listitem')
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
    expect(await toolRow(page, 'find_book')).toMatch(/0\.01 USDC on Base.*anthropic: ok/s)
    expect(await toolRow(page, 'find_book')).toMatch(/~\d+ tokens/)
    expect(await textOf(page)).toMatch(/\d+ tokens \(estimate\)/)
    expect(await toolRow(page, 'books.list')).toMatch(/free.*anthropic: error/s)
    expect(await textOf(page)).toMatch(/\d+ pass \/ 0 warn \/ 0 fail/)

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
    await expectNothingKept(page)

    await submit(page, server.url)
    await page.getByRole('button', { name: 'Monitor this server' }).waitFor()
    expect(await page.content()).not.toContain(token)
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
    expect(await alert(page)).toContain('"Name: value"')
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
    expect(await page.getByRole('alert').allInnerTexts()).toEqual([''])
    await submit(page, await deadUrl())
    expect(await verdict(page)).toContain('The server is down.')
  })

  it('says why a request was refused, or never arrived', async () => {
    const { page } = await visit(worker.url)
    await submit(page, 'ftp://127.0.0.1/mcp')
    expect(await alert(page)).toMatch(/^endpoint: .*http/i)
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
    expect(await alert(page)).toBe('This instance needs its API token.')
    await answer('wrong')
    await page.getByText('That token was not accepted').waitFor()
    await answer('api-secret')
    expect(await verdict(page)).toMatch(/^Verdict: pass/)

    await press(page, 'Monitor this server')
    expect(await alert(page)).toMatch(/^On this instance, creating a monitor needs the admin token/)
    await expectUsable(page)
    await answer(ADMIN_TOKEN)
    expect(await snippet(page, 'Token')).toMatch(/^mlt_/)
    expect(requests.map(({ url }) => url).join()).not.toMatch(/secret|token/)
    expect(server.log.filter(({ headers }) => headers.authorization)).toEqual([])
    await expectNothingKept(page)
  })
})
