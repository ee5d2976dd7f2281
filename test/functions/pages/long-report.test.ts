import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Locator, Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { html, paymentRequired, rpcResult, tool } from '../../servers/fake.ts'
import { deadUrl } from '../../servers/listen.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import { fake } from '../../support/servers.ts'
import { startWorker } from '../../support/worker.ts'
import { CHROMIUM, expectUsable, focused, textOf, visit, WIDTHS } from './browser.ts'

/** The height of a phone that is 390 px wide. */
const SCREEN = 844

const nameOf = (index: number) => `delete_shelf_${index}`

/** None is called but the last. One in ten has a name that Anthropic refuses, and one in three no description. */
function manyTools(count: number) {
  const tools = Array.from({ length: count - 1 }, (_, index) =>
    tool(index % 10 === 9 ? `shelves.delete_${index}` : nameOf(index), {
      annotations: { readOnlyHint: false, destructiveHint: true },
      description: index % 3 === 1 ? undefined : `Deletes shelf ${index}${index === 150 ? ', of poetry' : ''}.`,
    }),
  )
  return [...tools, tool('find_book')]
}

const failingProbe = ({ method }, { body }) =>
  method === 'tools/call' && body.error?.message === 'Unknown tool' && html(500, 'It broke')

const longServer = (tools: unknown[], more = {}) =>
  fake({ tools, pageSize: 1000, paymentRequests: { find_book: paymentRequired() }, bend: failingProbe, ...more })

const topOf = (element: Locator) => element.first().evaluate((found) => found.getBoundingClientRect().top + scrollY)
const bottomOf = async (element: Locator) => (await topOf(element)) + (await element.first().boundingBox()).height
const shownTools = (page: Page) => page.locator('.tool:visible strong').allTextContents()
const isInView = (element: Locator) =>
  element.evaluate((found) => found.getBoundingClientRect().top >= 0 && found.getBoundingClientRect().top < innerHeight)

let worker: Awaited<ReturnType<typeof startWorker>>
beforeAll(async () => {
  if (CHROMIUM) worker = await startWorker()
})

async function validate(page: Page, endpoint: string) {
  await page.getByLabel('Endpoint', { exact: true }).fill(endpoint)
  await page.keyboard.press('Enter')
  await page.locator('.verdict').getByText(endpoint).waitFor()
}

async function reportOn(endpoint: string, width: number, targets = ['anthropic']) {
  const { page } = await visit(worker.url, width)
  for (const target of targets) await page.getByLabel(target, { exact: true }).check()
  await validate(page, endpoint)
  return page
}

/** Distances are from the top of the page, above the form, although the page has by then scrolled to the verdict. */
async function expectFaultsFirst(page: Page) {
  const error = page.locator('.finding-group', { has: page.locator('.pill.fail') }).locator('.finding > p')
  const probe = page.locator('.probe', { has: page.locator('.pill.fail') })
  expect(await bottomOf(error)).toBeLessThan(2 * SCREEN)
  expect(await bottomOf(probe)).toBeLessThan(2 * SCREEN)
  expect(await topOf(page.locator('#monitor-form'))).toBeLessThan(5 * SCREEN)
}

describe.skipIf(!CHROMIUM)('a long report', () => {
  it('leaves the headline most of its card on a desktop, beside the monitor form', async () => {
    const page = await reportOn((await fake()).url, 1280)
    const widthOf = async (selector: string) => (await page.locator(selector).boundingBox()).width
    expect(await widthOf('.verdict h2')).toBeGreaterThan((await widthOf('.verdict')) / 2)
  })

  it.each(WIDTHS)('puts what is wrong first, with the monitor form at hand, at %i px', async (width) => {
    const page = await reportOn((await longServer(manyTools(300))).url, width)
    await expectFaultsFirst(page)

    await page.getByRole('link', { name: 'Monitor', exact: true }).press('Enter')
    expect(await focused(page).textContent()).toBe('Keep watching')
    expect(await isInView(focused(page))).toBe(true)
  })

  it.each(WIDTHS)('leads from a finding to its probe, its tools and its rule, at %i px', async (width) => {
    const page = await reportOn((await longServer(manyTools(300))).url, width)
    const address = page.url()
    const groupOf = (code: string) => page.locator('.finding-group', { hasText: code })
    await groupOf('compliance/bogus_tool_call').getByRole('link', { name: 'See the request' }).press('Enter')
    expect(await focused(page).innerText()).toMatch(/^fail.*bogus_tool_call$/s)
    expect(await page.locator('#probe-bogus_tool_call').innerText()).toContain('It broke')

    const names = groupOf('provider/name-pattern')
    expect(await names.innerText()).toMatch(/in 29 tools.*shelves\.delete_9\b.*Also in 28 more places: shelves/s)
    await names.locator('summary').press('Enter')
    expect(new Set(await names.locator('.tool-name:visible').allInnerTexts()).size).toBe(29)

    await page.getByLabel('Find a tool').fill('poetry')
    await names.getByRole('link', { name: 'shelves.delete_289' }).press('Enter')
    expect(await focused(page).innerText()).toMatch(/^shelves\.delete_289\s+1 error/)
    await expect.poll(() => isInView(focused(page))).toBe(true)
    expect(await page.locator('.tool[open]').innerText()).toMatch(/anthropic: error.*"shelves\.delete_289"/s)
    expect(await page.getByLabel('Find a tool').inputValue()).toBe('')
    expect(page.url()).toBe(address)

    const entry = await names.getByRole('link', { name: 'provider/name-pattern' }).getAttribute('href')
    expect(entry).toBe('/docs/rules/provider/name-pattern')
  })

  it.each(WIDTHS)('filters the tools, and starts afresh for the next report, at %i px', async (width) => {
    const page = await reportOn((await longServer(manyTools(300))).url, width)
    expect(await shownTools(page)).toEqual([9, 19, 29, 39].map((index) => `shelves.delete_${index}`))
    const [words, show] = [page.getByLabel('Find a tool'), page.getByLabel('Show', { exact: true })]
    await words.fill('POETRY shelf')
    expect(await shownTools(page)).toEqual([nameOf(150)])
    expect(await textOf(page)).toContain('Showing 1 of 300 tools.')
    await show.selectOption('Paid (1)')
    expect(await textOf(page)).toContain('No tool matches.')
    await words.clear()
    expect(await shownTools(page)).toEqual(['find_book'])
    await show.selectOption('With an error (29)')
    expect(await shownTools(page)).toHaveLength(29)
    await words.fill('_29')
    expect(await shownTools(page)).toEqual(['shelves.delete_29'])
    await page.locator('.tool:visible summary').press('Enter')

    await validate(page, (await longServer(manyTools(20))).url)
    expect([await words.inputValue(), await show.inputValue()]).toEqual(['', ''])
    expect(await shownTools(page)).toHaveLength(4)
    // axe-core takes long over 300 tools, so it gets the same parts of a shorter report.
    for (const part of ['.others', '.tool', '.probe']) await page.locator(`${part} > summary`).first().click()
    await expectUsable(page)
  })

  it('has room for the first error after many failed probes', async () => {
    const bend = (seen, { body, status }) =>
      seen.method === 'ping' || status === 202 ? html(500) : body?.error && rpcResult(seen, {})
    const page = await reportOn((await longServer(manyTools(300), { bend })).url, 390)
    expect(await page.locator('#probes .fold > summary').innerText()).toMatch(/^\d+ more probes, \d+ failed$/)
    await expectFaultsFirst(page)
  })

  it('reaches the last of 3,000 tools', async () => {
    const page = await reportOn((await longServer(manyTools(3000))).url, 390)
    await expectFaultsFirst(page)
    await page.getByLabel('Find a tool').fill(nameOf(2998))
    expect(await shownTools(page)).toEqual([nameOf(2998)])
  })

  it('says which tool a finding is about, even if it has no name', async () => {
    const tools = [tool('find_book'), tool('no_schema', { inputSchema: undefined }), tool(undefined)]
    const page = await reportOn((await fake({ tools })).url, 1280)
    const text = await page.locator('#findings').textContent()
    expect(text).toContain('tools[1] ("no_schema") has')
    expect(text).toContain('Tool number 3, which has no name')
  })

  it.each(WIDTHS)('calls a closed port refused, and shows nothing that did not run, at %i px', async (width) => {
    const page = await reportOn(await deadUrl(), width)
    expect(await page.locator('#report h2').allTextContents()).toEqual([expect.stringMatching(/is down/), 'Findings'])
    expect(await page.locator('#findings').innerText()).toContain('the connection was refused')
    expect(await page.locator('.probe').count()).toBe(0)
    await expectUsable(page)
  })
})

describe.skipIf(!CHROMIUM || !hasCorpus())("a report on the corpus's largest list", () => {
  const sizeOf = { tools: (list) => list.length, bytes: (list) => JSON.stringify(list).length }
  const cases = WIDTHS.flatMap((width) => Object.keys(sizeOf).map((unit) => [unit, width] as const))
  it.each(cases)('in %s puts what is wrong first, at %i px', async (unit, width) => {
    const folder = join(CORPUS, 'popular')
    const lists = readdirSync(folder)
      .filter((file) => file.endsWith('.json'))
      .map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')).tools ?? [])
    const [largest] = lists.sort((a, b) => sizeOf[unit](b) - sizeOf[unit](a))
    expect(largest.length).toBeGreaterThan(40)
    const page = await reportOn((await longServer(largest)).url, width, ['anthropic', 'openai', 'gemini'])
    await expectFaultsFirst(page)
  })
})
