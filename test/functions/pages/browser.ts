import axe from 'axe-core'
import { type Browser, chromium, type Page } from 'playwright-core'
import { afterAll, expect, onTestFinished } from 'vitest'
import { REFRESH_MS } from '../../../functions/pages/client/poll.ts'
import { findProgram } from '../../support/needs.ts'

export const CHROMIUM = findProgram('chromium', 'chromium-browser', 'google-chrome')

export const WIDTHS = [390, 1280]

/** It would run, load or restyle something if it were ever taken for markup. */
export const MARKUP = '<img src=x onerror=alert(1) data-planted><b data-planted>bold</b></script>&amp;'

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
]

let launched: Promise<Browser> | undefined
afterAll(async () => (await launched)?.close())

/** Opens a page for the running test, which fails on a script error, a CSP violation or a request to another site. */
export async function visit(url: string, width = 1280, { javaScriptEnabled = true, mayVisit = '' } = {}) {
  launched ??= chromium.launch({ executablePath: CHROMIUM, args: QUIET })
  const context = await (await launched).newContext({
    viewport: { width, height: 900 },
    javaScriptEnabled,
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  context.setDefaultTimeout(30_000)
  const page = await context.newPage()
  const faults: string[] = []
  const requests: { url: string; authorization?: string }[] = []
  page.on('pageerror', ({ message }) => faults.push(message))
  page.on('console', (message) => {
    // Chromium logs every answer of 400 or more.
    if (message.type() === 'error' && !message.text().startsWith('Failed to load resource')) faults.push(message.text())
  })
  context.on('request', (request) =>
    requests.push({ url: request.url(), authorization: request.headers().authorization }),
  )
  await page.exposeFunction('reportViolation', (directive: string) => faults.push(`CSP: ${directive}`))
  await page.addInitScript(`addEventListener('securitypolicyviolation', (e) => reportViolation(e.violatedDirective))`)
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
    expect(
      requests.filter((request) => ![new URL(url).origin, mayVisit].includes(new URL(request.url).origin)),
    ).toEqual([])
  })
  page.on('dialog', (question) => question.accept())
  const response = await page.goto(url)
  return { page, requests, response }
}

/** No axe-core violation in light or dark, and no sideways scrolling. */
export async function expectUsable(page: Page) {
  await page.evaluate(axe.source)
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme })
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run({ preload: false, resultTypes: ['violations'] })`,
    )
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([])
  }
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(page.viewportSize().width)
}

export async function expectMarkupAsText(page: Page) {
  expect(await textOf(page)).toContain(MARKUP)
  expect(await page.locator('[data-planted]').count()).toBe(0)
}

export async function expectNothingKept(page: Page) {
  expect(await page.evaluate('[localStorage.length, sessionStorage.length, document.cookie]')).toEqual([0, 0, ''])
  expect(new URL(page.url())).toMatchObject({ search: '', hash: '' })
}

export async function expectNothingOutlivesTab(page: Page) {
  expect(await page.evaluate('[localStorage.length, document.cookie]')).toEqual([0, ''])
  expect(new URL(page.url())).toMatchObject({ search: expect.stringMatching(/^(\?endpoint=[^&]+)?$/), hash: '' })
}

export const alertOf = (page: Page) => page.getByRole('alert').filter({ hasText: /./ }).innerText()

/** Reloads the page with a clock of the test's own. The function that it gives runs on to the page's next refresh. */
export async function withClock(page: Page) {
  await page.clock.install()
  await page.reload()
  return () => page.clock.fastForward(REFRESH_MS)
}

export const textOf = (page: Page) => page.getByRole('main').innerText()

export const focused = (page: Page) => page.locator(':focus')

export const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).click()

export const snippet = (page: Page, label: string) =>
  page
    .locator('.snippet:visible', { has: page.getByText(label, { exact: true }) })
    .locator('pre')
    .innerText()
