import type { Page } from 'playwright-core'
import { expect } from 'vitest'
import { press } from './browser.ts'

export const editor = (page: Page) => page.getByRole('textbox', { name: 'Text to check' })

/** Through the clipboard, since `fill` inserts a text line by line. */
export async function paste(page: Page, value: unknown) {
  const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2)
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text)
  await editor(page).press('ControlOrMeta+A')
  await page.keyboard.press('ControlOrMeta+V')
}

export const findings = (page: Page) => page.getByRole('region', { name: 'Findings' })

/** The findings of the present text. */
export const expectFindings = (page: Page) =>
  expect.poll(async () => ((await page.locator('#results[aria-busy]').count()) > 0 ? '' : findings(page).innerText()), {
    timeout: 60_000,
  })

export const expectNotice = (page: Page) =>
  expect.poll(async () => (await page.locator('#source .notice').allInnerTexts()).join(''), { timeout: 60_000 })

/** Through the Copy button, since the editor draws only the lines in view. */
export async function textIn(page: Page) {
  await press(page, 'Copy')
  await expectNotice(page).toContain('Copied.')
  return page.evaluate(() => navigator.clipboard.readText())
}

export const selection = (page: Page) => page.evaluate(() => getSelection().toString())

export const places = (page: Page, name: string | RegExp = /line \d+$/) => findings(page).getByRole('button', { name })

export async function openFile(page: Page, name: string, content: string | Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Open')])
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) })
}

/** Whether the element is in the window, with nothing over it. */
export const isInSight = (element: Element) => {
  const { left, top, height } = element.getClientRects()[0]
  const root = element.getRootNode() as Document
  return element.contains(root.elementFromPoint(left + 3, top + height / 2))
}
