import { execFileSync } from 'node:child_process'
import { describe, expect, it } from 'vitest'
import { rulePath } from '../../../functions/pages/rule-path.ts'
import { ALL_RULES } from '../../../lib/engine/catalog.ts'
import { exampleOf } from '../../../lib/format/rule-examples.ts'
import { BUILT_IN_PROFILES } from '../../../lib/rules/providers/index.ts'
import { findProgram } from '../../support/needs.ts'
import { startWorker } from '../../support/worker.ts'
import { CHROMIUM, expectUsable, MARKUP, snippet, textOf, visit, WIDTHS } from './browser.ts'

const { url } = await startWorker()

/** Whether an operation is open, with its summary near the top of the window. */
async function expectRevealed(page, anchor: string) {
  const state = () =>
    page.locator(anchor).evaluate((details: HTMLDetailsElement) => {
      const { top } = details.getBoundingClientRect()
      return { isShown: details.querySelector('pre').checkVisibility(), isAtTop: top >= 0 && top < 150 }
    })
  await expect.poll(state, { timeout: 20_000 }).toEqual({ isShown: true, isAtTop: true })
}

describe.skipIf(!CHROMIUM)('the API reference', () => {
  it.each(WIDTHS)('lists every route with its fields, and links to each schema, at %i px', async (width) => {
    const { paths } = await (await fetch(`${url}/openapi.json`)).json()
    const { page } = await visit(`${url}/docs`, width)
    const listed = (await page.locator('summary').allInnerTexts()).map((text) => text.split(/\s+/, 2).join(' '))
    for (const [path, methods] of Object.entries(paths)) {
      for (const method of Object.keys(methods)) expect(listed).toContain(`${method.toUpperCase()} ${path}`)
    }
    const deadLinks = await page
      .locator('a[href^="#"]')
      .evaluateAll((links: HTMLAnchorElement[]) =>
        links.map(({ hash }) => hash).filter((hash) => !document.querySelector(hash)),
      )
    expect(deadLinks).toEqual([])
    const ids = await page.locator('[id]').evaluateAll((all) => all.map(({ id }) => id))
    expect(ids.filter((id, at) => ids.indexOf(id) !== at)).toEqual([])
    const count = Object.values(paths).flatMap(Object.keys).length
    for (const label of [/^Example request$/, /^Example answer: \d{3}/, /^\/docs#/]) {
      expect(await page.locator('details').getByText(label).count()).toBe(count)
    }

    const validate = page.locator('#post-v1-validate')
    await validate.locator('summary').press('Enter')
    expect(await validate.innerText()).toMatch(/endpoint\s+string\s+required.*targets\s+array of string/s)
    await validate.getByRole('link', { name: 'Report', exact: true }).click()
    await page.locator('#schema-Report').getByText('verdict', { exact: true }).waitFor()
    await expectUsable(page)
  })

  it.each(WIDTHS)('opens the operation that a link names, on load and later, at %i px', async (width) => {
    const { page } = await visit(`${url}/docs#post-v1-lint`, width)
    await expectRevealed(page, '#post-v1-lint')
    await page.evaluate(`location.hash = '#get-v1-monitors-id-events'`)
    await expectRevealed(page, '#get-v1-monitors-id-events')

    await page.locator('#post-v1-compare summary').click()
    await page.getByRole('link', { name: '/docs#post-v1-compare', exact: true }).click()
    await expectRevealed(page, '#post-v1-compare')
    expect(page.url()).toBe(`${url}/docs#post-v1-compare`)
    await page.keyboard.press('Enter')
    expect(await page.locator('#post-v1-compare').getAttribute('open')).toBeNull()
    await page.goBack()
    await page.goForward()
    await expectRevealed(page, '#post-v1-compare')
  })

  it('says how to send a token, marks each route with its own, and lists the targets', async () => {
    const { page } = await visit(`${url}/docs`)
    expect(await page.locator('#tokens').innerText()).toMatch(/Authorization: Bearer TOKEN.*has none.*ADMIN_TOKEN/s)
    const marks = {
      'post-v1-lint': ['API token'],
      'get-metrics': ['admin token'],
      'get-v1-monitors-id': ["monitor's token"],
      'delete-v1-reports-id': ["report's receipt"],
      'get-healthz': [],
    }
    for (const [id, mark] of Object.entries(marks)) {
      expect(await page.locator(`#${id} .token`).allInnerTexts()).toEqual(mark)
    }
    expect(await page.locator('#targets li strong').allInnerTexts()).toEqual(BUILT_IN_PROFILES.map(({ id }) => id))
  })

  it.skipIf(!findProgram('curl'))('copies a curl line that works on this instance, with its API token', async () => {
    const locked = await startWorker({ API_TOKEN: 'api-token' })
    const { page } = await visit(`${locked.url}/docs#post-v1-lint`)
    expect(await textOf(page)).toMatch(/This instance needs it.*First set API_TOKEN to the API token/s)
    await page.getByRole('button', { name: 'Copy Example request' }).click()
    await page.getByText('Copied', { exact: true }).waitFor()
    const line = await page.evaluate<string>('navigator.clipboard.readText()')
    expect(line).toContain(`${locked.url}/v1/lint`)
    const env = { PATH: process.env.PATH, API_TOKEN: 'api-token' }
    expect(JSON.parse(execFileSync('sh', ['-c', `${line} -s`], { env, encoding: 'utf8' })).verdict).toBe('fail')
  })

  it('shows a linked operation without JavaScript', async () => {
    const { page } = await visit(`${url}/docs#get-healthz`, 390, { javaScriptEnabled: false })
    expect(await snippet(page, 'Example request')).toBe(`curl "${url}/healthz"`)
    expect(await textOf(page)).not.toMatch(/need JavaScript|Copy/)
  })
})

describe.skipIf(!CHROMIUM)('the rule entries', () => {
  it.each(WIDTHS)('are filtered, and show their examples, at %i px', async (width) => {
    const { page } = await visit(`${url}/docs/rules`, width)
    const codes = () => page.locator('.items a').allInnerTexts()
    expect((await codes()).sort()).toEqual(ALL_RULES.map(({ code }) => code).sort())
    await page.getByLabel('Family').selectOption('tool')
    await page.getByLabel('Severity').selectOption('warning')
    await page.getByLabel('Code or words').fill('NAME charset')
    await page.keyboard.press('Enter')
    await page.waitForURL(/q=NAME/)
    expect(await codes()).toEqual(['tool/name-charset'])
    expect(await page.getByLabel('Family').inputValue()).toBe('tool')
    await expectUsable(page)

    await page.getByRole('link', { name: 'tool/name-charset' }).click()
    await page.waitForURL(`${url}/docs/rules/tool/name-charset`)
    const { bad, good } = exampleOf('tool/name-charset')
    expect([await snippet(page, 'Bad'), await snippet(page, 'Good')]).toEqual([bad.shown, good.shown])
    expect(await page.locator('.fail mark').allInnerTexts()).toEqual(['  "name": "find books",'])
    await expectUsable(page)
  })

  it('are filtered without JavaScript, and keep the words as text', async () => {
    const { page } = await visit(`${url}/docs/rules`, 390, { javaScriptEnabled: false })
    await page.getByLabel('Code or words').fill(`">${MARKUP}`)
    await page.keyboard.press('Enter')
    await page.getByText('No rule matches').waitFor()
    expect(await page.getByLabel('Code or words').inputValue()).toBe(`">${MARKUP}`)
    expect(await page.locator('[data-planted]').count()).toBe(0)
  })
})

describe("a rule's address", () => {
  it('gives its entry, for every rule that /v1/rules lists', { timeout: 120_000 }, async () => {
    const { rules } = await (await fetch(`${url}/v1/rules`)).json()
    for (const { code, page, example } of rules) {
      expect(page).toBe(rulePath(code))
      const html = await (await fetch(url + page)).text()
      expect([html.includes(`<h1>${code}</h1>`), html.includes('<mark>')], code).toEqual([true, Boolean(example)])
    }
  })

  it('comes with an example that /v1/lint takes', async () => {
    const { rules } = await (await fetch(`${url}/v1/rules`)).json()
    const { code, example } = rules.find((rule) => rule.code === 'provider/tool-count')
    const body = JSON.stringify({ ...example.options, text: example.bad })
    expect((await (await fetch(`${url}/v1/lint`, { method: 'POST', body })).json()).findings).toContainEqual(
      expect.objectContaining({ code }),
    )
  })

  it.each([
    ['/docs/rules/tool%2Fname-length', 200, '<h1>tool/name-length</h1>'],
    ['/docs/rules/tool/name-length/', 200, '<h1>tool/name-length</h1>'],
    ['/docs/rules/', 200, '<h1>Rules</h1>'],
    ['/docs/rules/val-201', 404, 'href="/docs/rules/VAL-201"'],
    [rulePath('../../v1/export'), 200, 'No rule matches'],
  ])('%s gives %i', async (path, status, part) => {
    const response = await fetch(url + path)
    expect([response.status, (await response.text()).includes(part)]).toEqual([status, true])
  })
})
