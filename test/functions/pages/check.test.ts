import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { EXAMPLES } from '../../../functions/pages/check-examples.ts'
import { tool } from '../../servers/fake.ts'
import { startWorker } from '../../support/worker.ts'
import {
  CHROMIUM,
  expectMarkupAsText,
  expectNothingKept,
  expectUsable,
  MARKUP,
  press,
  textOf,
  visit,
  WIDTHS,
} from './browser.ts'

/** Through the clipboard, since `fill` inserts a text line by line. */
async function paste(page: Page, value: unknown) {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2)
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text)
  await page.getByLabel('Text to check').press('ControlOrMeta+A')
  await page.keyboard.press('ControlOrMeta+V')
}

const findings = (page: Page) => page.getByRole('region', { name: 'Findings' })
const expectFindings = (page: Page) => expect.poll(() => findings(page).innerText(), { timeout: 30_000 })

const selection = (page: Page) =>
  page
    .locator('textarea:focus')
    .evaluate((area: HTMLTextAreaElement) => area.value.slice(area.selectionStart, area.selectionEnd))

const MISTAKES = {
  Message: /JSON-RPC message.*\$\.result\.isError/s,
  Tool: /Tool definitions.*anthropic: error/s,
  'server.json': /Read as: server\.json.*\^1\.2\.0/s,
  'Client config': /Client config, for claude-code.*type/s,
  'x402 payment request': /x402 payment request.*USD Coin/s,
  Higress: /Higress config.*line 12/s,
}

describe.skipIf(!CHROMIUM)('the check page', () => {
  let url: string
  beforeAll(async () => {
    url = `${(await startWorker()).url}/check`
  })

  it.each(WIDTHS)('finds the mistake in each example and sends nothing, at %i px', async (width) => {
    const { page, requests } = await visit(url, width)
    const loaded = [...requests]
    await expectUsable(page)
    for (const { label } of EXAMPLES) {
      await press(page, `${label} example`)
      await expectFindings(page).toMatch(MISTAKES[label])
      expect(await page.getByRole('status').innerText()).toMatch(/^fail/)
    }
    await expectUsable(page)
    expect(requests).toEqual(loaded)
    await expectNothingKept(page)
  })

  it('checks as you type, offline too', async () => {
    const { page } = await visit(url)
    await page.getByLabel('Text to check').pressSequentially('{"jsonrpc":"2.0","id":1,"method":"ping"')
    await expectFindings(page).toMatch(/1 error.*line 1/s)
    await page.context().setOffline(true)
    await page.keyboard.type('}')
    await expectFindings(page).toMatch(/pass.*Nothing to fix/s)
    await paste(page, { colour: 'red' })
    await expectFindings(page).toContain('unknown shape')
    await paste(page, ' ')
    await expectFindings(page).toContain('Nothing to check yet')
  })

  it('follows the choices of method, revision, targets, host and type', async () => {
    const { page } = await visit(url)
    await paste(page, { jsonrpc: '2.0', id: 1, result: { content: 'text' } })
    await expectFindings(page).toContain('pass')
    await page.getByLabel('Method').selectOption('tools/call')
    await expectFindings(page).toContain('$.result.content')
    await page.getByLabel('Revision').selectOption('2026-07-28')
    await expectFindings(page).toContain('resultType')

    await paste(page, tool('books.find'))
    await expectFindings(page).toMatch(/pass.*Tool definitions/s)
    await page.getByLabel('openai').check()
    await expectFindings(page).toContain('openai: error')

    await paste(page, { mcpServers: { books: { command: 'books' } } })
    await expectFindings(page).toMatch(/pass.*Client config/s)
    await page.getByLabel('Host').selectOption('zed')
    await expectFindings(page).toMatch(/for zed.*context_servers/s)
    await page.getByLabel('Type').selectOption('server.json')
    await expectFindings(page).toMatch(/fail.*Read as: server\.json/s)
  })

  it('jumps from a finding to its line in a long text, by keyboard', async () => {
    const { page } = await visit(url, 390)
    const tools = Array.from({ length: 400 }, (_, index) => tool(`find_${index}`))
    await paste(page, [...tools, tool('last', { inputSchema: { type: 'array' } })])
    const jump = findings(page)
      .getByRole('button', { name: /\[400\]\.inputSchema.*line \d+/ })
      .first()
    const [line] = /\d+$/.exec(await jump.innerText())
    await expectFindings(page).toMatch(/Size: [\d,]+ tokens \(estimate\): find_0 \d+/)
    await jump.press('Enter')
    expect(await selection(page)).toContain('"array"')
    await page.locator('#gutter .fail', { hasText: line }).waitFor()
  })

  it('lists the worst findings of very many, and counts the rest', async () => {
    const { page } = await visit(url)
    await paste(page, JSON.stringify(Array.from({ length: 1000 }, (_, index) => ({ name: `tool_${index}` }))))
    await expectFindings(page).toMatch(/And [\d,]+ more findings/)
    await findings(page).getByText('Also in 299 more places').click()
    expect(await findings(page).getByRole('button').count()).toBe(300)
  })

  it('keeps pasted markup as text', async () => {
    const { page } = await visit(url, 390)
    await page.getByLabel('anthropic').check()
    await paste(page, tool(MARKUP))
    await expectFindings(page).toContain('anthropic: error')
    await expectMarkupAsText(page)
    await expectUsable(page)
  })

  it('says so if the checker cannot be loaded', async () => {
    const { page } = await visit(url)
    await page.context().route('**/checker-*.js', (route) => route.abort())
    await page.reload()
    await paste(page, '{}')
    await expectFindings(page).toContain('The check could not run')
    expect(await textOf(page)).not.toContain('Nothing to fix')
  })
})
