import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { parseHeaderLines } from '../../../functions/pages/client/header-line.ts'
import { paymentRequired, plain, tool } from '../../servers/fake.ts'
import { fake } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import { alertOf, CHROMIUM, expectUsable, press, snippet, textOf, visit, WIDTHS } from './browser.ts'

describe('lines of headers', () => {
  it('are read as people paste them', () => {
    expect(parseHeaderLines(' A: 1 \r\n\r\nb:x: y\n__proto__: z\n')).toEqual({ A: '1', b: 'x: y', ['__proto__']: 'z' })
  })

  it.each([
    ['A: 1\n\nsecret', /^Headers, line 3: Write the header as "Name: value"/],
    [': secret', /^Headers, line 1: Write/],
    ['A: 1\na: secret', /^Headers, line 2: An earlier line has the same name\. Give each header once\.$/],
  ])('are refused at the line with the mistake, in %j', (text, error) => {
    expect(() => parseHeaderLines(text)).toThrow(error)
  })
})

describe.skipIf(!CHROMIUM)("the home page's form", () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })

  async function validate(page: Page, endpoint: string) {
    await page.getByLabel('Endpoint', { exact: true }).fill(endpoint)
    await Promise.all([page.waitForResponse('**/v1/validate'), page.keyboard.press('Enter')])
    await page.locator('#progress').waitFor({ state: 'hidden' })
  }

  async function monitorIt(page: Page) {
    await press(page, 'Monitor this server')
    const id = (await snippet(page, 'Address')).split('/').at(-1)
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` }
    return (await fetch(`${worker.url}/v1/monitors/${id}`, { headers })).json()
  }

  it.each(WIDTHS)('sends several headers, and gives them all to the monitor, at %i px', async (width) => {
    const server = await fake({
      bend: ({ headers }) => (headers['x-key'] !== 'open sesame' || headers['x-tenant'] !== 'books') && plain(401),
    })
    const { page } = await visit(worker.url, width)
    await validate(page, server.url)
    expect(await textOf(page)).toContain('give a credential in "Headers", such as Authorization: Bearer TOKEN.')
    expect(await page.locator('#report').textContent()).not.toMatch(/--header|\(headers\)/)
    expect(await page.locator('.probe').count()).toBe(1)

    await page.getByLabel('Headers').fill('X-Key: open sesame\n\nX-Tenant: books\n')
    await validate(page, server.url)
    expect(await page.locator('.stamp').textContent()).toBe('pass')
    expect(await page.locator('#probe-initialize').textContent()).toContain(
      'Where it says ***, put the whole value of your "x-key" header, the whole value of your "x-tenant" header.',
    )
    const { headers, status } = await monitorIt(page)
    expect([Object.keys(headers).length, status.state]).toEqual([2, 'up'])
  })

  it.each(WIDTHS)('has the fields that its advice names, for one server only, at %i px', async (width) => {
    const buy = tool('buy_book', { description: 'Buys a book. Costs $0.01 in USDC, paid with x402.', annotations: {} })
    const config = { tools: [buy], paymentRequests: { buy_book: paymentRequired() } }
    const [first, second] = [await fake(config), await fake(config)]
    const { page } = await visit(worker.url, width)
    await validate(page, first.url)
    const advice = await page.locator('#report').textContent()
    expect(advice).toContain('name it in "Also call these tools", under "More options".')
    expect(advice).toContain('choose "Also send broken bodies", under "More options".')
    expect(advice).not.toMatch(/--probe-tool|probeTools|--malformed/)

    await page.locator('summary', { hasText: /^More options$/ }).press('Enter')
    await page.getByLabel('Headers').fill('X-Key: for-the-first')
    await page.getByLabel('Also call these tools').fill('buy_book')
    await page.getByLabel('Also send broken bodies').check()
    await page.getByLabel('Timeout in milliseconds').fill('soon')
    await validate(page, first.url)
    expect(await alertOf(page)).toMatch(/^Timeout in milliseconds: /)
    await page.getByLabel('Timeout in milliseconds').fill('20000')
    await validate(page, first.url)
    expect(await alertOf(page)).toBe('Calling tools that may change things needs the admin token.')
    await page.getByLabel('API token or admin token').fill(ADMIN_TOKEN)
    await page.getByLabel('Token budget').fill('1')
    await validate(page, first.url)
    expect(await page.locator('#tools').innerText()).toContain('1 paid')
    expect(await textOf(page)).toContain('raise "Token budget", under "More options".')
    expect(await page.locator('#probes').innerText()).not.toContain('skip')
    await expectUsable(page)
    expect(await monitorIt(page)).toMatchObject({ probeTools: ['buy_book'], timeout: 20_000 })

    await page.getByLabel('Headers').fill('X-Key: for-the-first\nX-Other: for-the-second')
    await validate(page, second.url)
    expect(await textOf(page)).toContain(
      `What you gave in "Headers", "Also call these tools", and "Also send broken bodies" was for ${first.origin}`,
    )
    expect(second.log[0].headers['x-other']).toBe('for-the-second')
    expect(second.log.filter(({ headers, params }) => headers['x-key'] || params?.name === 'buy_book')).toEqual([])
    expect(await page.locator('#probes').innerText()).toContain('skip')
  })
})
