import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { paymentRequired, tool } from '../../servers/fake.ts'
import { runCli, scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { fake } from '../../support/servers.ts'
import { startWorker } from '../../support/worker.ts'
import {
  alertOf,
  CHROMIUM,
  expectMarkupAsText,
  expectUsable,
  focused,
  MARKUP,
  press,
  snippet,
  textOf,
  visit,
  WIDTHS,
} from './browser.ts'

const PATH_KEY = 'Zx81kQp7Lm42Vt90'
const RELEASED = readFileSync(join(ROOT, 'test/fixtures/format-1/report.json'), 'utf8')

const field = (page: Page) => page.getByLabel('Endpoint', { exact: true })
const reportOn = (page: Page, endpoint: string) => page.locator('.verdict').getByText(endpoint).waitFor()

async function validate(page: Page, endpoint: string, shown = endpoint) {
  await field(page).fill(endpoint)
  await page.keyboard.press('Enter')
  await reportOn(page, shown)
}

async function choose(page: Page, button: string, files: Record<string, string | Buffer>) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, button)])
  await chooser.setFiles(
    Object.entries(files).map(([name, content]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(content) })),
  )
}

async function downloaded(page: Page, click: Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent('download'), click])
  return readFileSync(await download.path(), 'utf8')
}

const callsIn = (requests: { url: string }[]) => requests.filter(({ url }) => url.includes('/v1/'))
const marked = () =>
  fake({
    path: `/s/${PATH_KEY}/mcp`,
    serverInfo: { name: MARKUP, version: '1' },
    tools: [tool(MARKUP), tool('find_book')],
  })

describe.skipIf(!CHROMIUM)('reports in the browser', () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  })

  it('fills the form from the address, sends nothing, and takes a key out of the address', async () => {
    const server = await fake()
    const endpoint = `${server.origin}/s/${PATH_KEY}/mcp?key=abc`
    const { page, requests } = await visit(`${worker.url}/?endpoint=${encodeURIComponent(endpoint)}`)
    await page.waitForLoadState('networkidle')
    expect(await field(page).inputValue()).toBe(endpoint)
    expect(new URL(page.url()).searchParams.get('endpoint')).toBe(`${server.origin}/s/***/mcp?key=***`)
    await page.reload()
    await press(page, 'Validate')
    expect(await alertOf(page)).toContain('Put the real value in the place of ***')
    expect([callsIn(requests), server.log]).toEqual([[], []])
  })

  it('keeps each report through a reload, Back and Forward, without asking its server again', async () => {
    const [first, second] = [await fake(), await fake()]
    const { page, requests } = await visit(worker.url)
    await validate(page, first.url)
    await validate(page, second.url)
    expect(page.url()).toBe(`${worker.url}/?endpoint=${second.url}`)
    await page.reload()
    await reportOn(page, second.url)
    expect(await textOf(page)).toMatch(/This report was made at \d{4}-/)
    await page.goBack()
    await reportOn(page, first.url)
    expect([page.url(), await field(page).inputValue()]).toEqual([`${worker.url}/?endpoint=${first.url}`, first.url])
    await page.goBack()
    await page.locator('#welcome').waitFor()
    await page.goForward()
    await page.evaluate("location.hash = 'main'")
    await page.getByRole('link', { name: 'Status', exact: true }).click()
    await page.waitForURL('**/status')
    await page.goBack()
    await reportOn(page, first.url)
    expect(callsIn(requests)).toHaveLength(2)

    await press(page, 'Monitor this server')
    expect(await snippet(page, 'Token')).toMatch(/^mlt_/)
    await page.evaluate('sessionStorage.clear()')
    await page.reload()
    await page.getByText('This tab no longer has that report.').waitFor()
  })

  it('drops a validation that Back interrupts', async () => {
    const [server, silent] = [await fake(), await fake({ bend: () => 'handled' })]
    const { page } = await visit(worker.url)
    await validate(page, server.url)
    await field(page).fill(silent.url)
    await press(page, 'Validate')
    await page.getByText('Validating…').waitFor()
    await page.goBack()
    await page.getByRole('button', { name: 'Validate', exact: true, disabled: false }).waitFor()
    await reportOn(page, server.url)
  })

  it.each(WIDTHS)('shares a report after a warning, without its credentials, at %i px', async (width) => {
    const server = await marked()
    const { page, requests } = await visit(worker.url, width)
    await page.locator('#headers').fill('X-Key: header-secret')
    await validate(page, `${server.origin}/s/${PATH_KEY}/mcp?key=query-secret`, server.origin)
    const secrets = new RegExp(`${PATH_KEY}|-secret`)
    expect(await page.evaluate('location.href + JSON.stringify(history.state)')).not.toMatch(secrets)
    await page.reload()
    await page.getByText('Its credentials were not kept.').waitFor()
    expect(await page.locator('#monitor-form').isVisible()).toBe(false)

    await press(page, 'Share')
    expect(await page.locator('#sharing').innerText()).toContain('header x-key, query key, a key in the path')
    await expectUsable(page)
    const { y, height } = await page.locator('#keep-private').boundingBox()
    expect(y + height).toBeLessThanOrEqual(page.viewportSize().height)
    await press(page, 'Do not share')
    expect(callsIn(requests)).toHaveLength(1)
    await press(page, 'Share')
    await press(page, 'Share anyway')
    const link = await snippet(page, 'Link')
    expect(await focused(page).textContent()).toBe('Report shared')

    const { page: fresh } = await visit(link, width)
    await reportOn(fresh, `${server.origin}/s/***/mcp?key=***`)
    await expectMarkupAsText(fresh)
    await expectUsable(fresh)
    const json = await downloaded(fresh, fresh.getByRole('link', { name: 'Download JSON' }).click())
    expect(JSON.parse(json).entries.serverName).toBe(MARKUP)
    expect(json + (await fresh.content())).not.toMatch(secrets)

    await page.reload()
    await press(page, 'Stop sharing')
    await page.getByText('Report shared').waitFor({ state: 'hidden' })
    await fresh.reload()
    expect(await textOf(fresh)).toContain('Report not found')
  })

  it('shares at once where no credential was used, and says why an instance cannot', async () => {
    const server = await fake()
    const { page } = await visit(worker.url)
    await validate(page, server.url)
    await press(page, 'Share')
    const { page: reader } = await visit(await snippet(page, 'Link'), 390, { javaScriptEnabled: false })
    await reportOn(reader, server.url)

    const { page: keyless } = await visit((await startWorker({ ENCRYPTION_KEY: '' })).url)
    await validate(keyless, server.url)
    await press(keyless, 'Share')
    expect(await alertOf(keyless)).toContain('it has no ENCRYPTION_KEY')
  })

  it('opens a saved report in any encoding, by choice or by drop, and uploads nothing', async () => {
    const { page, requests } = await visit(worker.url, 390)
    const utf16 = Buffer.from(`\uFEFF${RELEASED.replaceAll('\n', '\r\n')}`, 'utf16le')
    const files = { 'bom.json': `\uFEFF${RELEASED}`, 'le.json': utf16, 'be.json': Buffer.from(utf16).swap16() }
    for (const [name, content] of Object.entries(files)) {
      await choose(page, 'Open a saved report', { [name]: content })
      await page.getByText(`Opened from ${name}`).waitFor()
      expect(JSON.parse(await downloaded(page, press(page, 'Download JSON')))).toEqual(JSON.parse(RELEASED))
    }
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([text], 'dropped.json'))
      return transfer
    }, RELEASED)
    await page.dispatchEvent('h1', 'drop', { dataTransfer })
    await page.getByText('Opened from dropped.json').waitFor()

    await choose(page, 'Open a saved report', { 'tools.json': '{"tools":[]}' })
    expect(await alertOf(page)).toMatch(/^tools\.json: It is JSON, but not a report/)
    await choose(page, 'Open a saved report', { a: RELEASED, b: RELEASED, c: RELEASED })
    await page.getByText('Choose one report to read, or two to compare.').waitFor()
    await expectUsable(page)
    await page.reload()
    await page.getByText('Opened from dropped.json').waitFor()
    expect(await page.getByRole('button', { name: 'Share' }).count()).toBe(0)
    expect(callsIn(requests)).toEqual([])
  })

  it('keeps markup in an opened file as text, and makes no script link of it', async () => {
    const report = JSON.parse(RELEASED)
    const script = 'javascript:alert(1)'
    report.findings = [{ code: script, severity: 'error', location: MARKUP, message: MARKUP, docs: script }]
    Object.assign(report.entries, { endpoint: script, serverName: MARKUP, timestamp: MARKUP })
    for (const probe of report.compliance.results) Object.assign(probe, { spec: script, label: MARKUP })
    const { page } = await visit(worker.url)
    await choose(page, 'Open a saved report', { [MARKUP]: JSON.stringify(report) })
    await reportOn(page, script)
    await expectMarkupAsText(page)
    const schemes = await page.evaluate('[...new Set([...document.links].map((link) => link.protocol))]')
    expect(schemes).toEqual(['http:'])
  })

  it.each(WIDTHS)('compares a saved report with a new one, and two saved ones, at %i px', async (width) => {
    const server = await fake({ paymentRequests: { find_book: paymentRequired() } })
    const { page, requests } = await visit(worker.url, width)
    await validate(page, server.url)
    const old = await downloaded(page, press(page, 'Download JSON'))
    server.config.tools = [tool('find_book', { description: MARKUP })]
    await press(page, 'Validate')
    await page.locator('#report').getByText('list_shelves').first().waitFor({ state: 'detached' })
    const current = await downloaded(page, press(page, 'Download JSON'))

    const comparison = page.locator('#comparing')
    await choose(page, 'Compare with a file', { 'old.json': old })
    await comparison.getByText(/list_shelves.*removed/).waitFor()
    expect(await comparison.innerText()).toMatch(/Before\s+old\.json.*After\s+The report made here/s)
    expect(await page.locator('[data-planted]').count()).toBe(0)
    await expectUsable(page)
    await press(page, 'Swap before and after')
    await comparison.getByText(/list_shelves.*added/).waitFor()
    await press(page, 'Close')
    await comparison.getByText('What changed').waitFor({ state: 'detached' })

    await choose(page, 'Open a saved report', { 'new.json': current, 'old.json': old })
    await comparison.getByText(/list_shelves.*removed/).waitFor()
    expect(JSON.parse(await downloaded(page, press(page, 'Download the comparison'))).impact).toBe('breaking')
    expect(callsIn(requests)).toHaveLength(2)
  })
})

describe.skipIf(!CHROMIUM)('validate --format html', () => {
  it('writes one file that reads from disk, with JavaScript or without', async () => {
    const server = await marked()
    server.config.tools.push(...Array.from({ length: 40 }, (_, at) => tool(`shelf_${at}`)))
    const file = join(scratchFolder(), 'report.html')
    const { code, stdout } = await runCli(['validate', `${server.origin}/s/${PATH_KEY}/mcp`, '--format', 'html'])
    expect(code).toBe(0)
    expect(stdout).not.toContain(PATH_KEY)
    writeFileSync(file, stdout)

    const { page, requests } = await visit(pathToFileURL(file).href, 390)
    await expectMarkupAsText(page)
    await expectUsable(page)
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor')
    const light = await background()
    await page.emulateMedia({ colorScheme: 'dark' })
    expect(await background()).not.toBe(light)
    await page.locator('#tool-words').fill('shelf_39')
    await page.getByText('Showing 1 of 42 tools.').waitFor()
    expect(requests).toHaveLength(1)
    expect(stdout).not.toMatch(/(href|src)="\//)

    const { page: plain } = await visit(pathToFileURL(file).href, 1280, { javaScriptEnabled: false })
    await reportOn(plain, `${server.origin}/s/***/mcp`)
    expect(await plain.getByRole('button').count()).toBe(0)
  })
})
