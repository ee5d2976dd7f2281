import { describe, expect, it } from 'vitest'
import { startWorker } from '../../support/worker.ts'
import { CHROMIUM, expectUsable, visit, WIDTHS } from './browser.ts'

describe.skipIf(!CHROMIUM)('the API reference', () => {
  it.each(WIDTHS)('lists every route with its fields, and links to each schema, at %i px', async (width) => {
    const { url } = await startWorker()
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

    const validate = page.locator('#post-v1-validate')
    await validate.locator('summary').press('Enter')
    expect(await validate.innerText()).toMatch(/endpoint\s+string\s+required.*targets\s+array of string/s)
    await validate.getByRole('link', { name: 'Report' }).click()
    await page.locator('#schema-Report').getByText('verdict', { exact: true }).waitFor()
    await expectUsable(page)
  })
})
