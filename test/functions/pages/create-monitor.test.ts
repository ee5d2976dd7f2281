import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { fake } from '../../support/servers.ts'
import { ADMIN_TOKEN, startWorker } from '../../support/worker.ts'
import { alertOf, CHROMIUM, press, snippet, visit } from './browser.ts'

describe.skipIf(!CHROMIUM)('creating a monitor over a connection that breaks', { timeout: 240_000 }, () => {
  let worker: Awaited<ReturnType<typeof startWorker>>
  beforeAll(async () => {
    worker = await startWorker()
  }, 240_000)

  const get = (path: string, token: string) =>
    fetch(worker.url + path, { headers: { authorization: `Bearer ${token}` } })

  /** Loads the page afresh, and asks for a monitor of this name. The answer to a request for `cut` is lost. */
  async function ask(page: Page, endpoint: string, name: string, cut?: string) {
    await page.goto(worker.url)
    await page.getByLabel('Endpoint', { exact: true }).fill(endpoint)
    await page.keyboard.press('Enter')
    await page.getByLabel('Name (optional)').fill(name)
    if (cut) await page.route(cut, (route) => route.fetch().then(() => route.abort('connectionreset')), { times: 1 })
    await press(page, 'Monitor this server')
    if (cut) expect(await alertOf(page)).toContain('did not answer')
  }

  it('makes one monitor through reloads, also when the edit that follows is cut', async () => {
    const server = await fake()
    const { page } = await visit(worker.url, 390)
    await ask(page, server.url, 'First', '**/v1/monitors')
    await ask(page, server.url, 'Second', '**/v1/monitors/*')
    await ask(page, server.url, 'Third')
    const token = await snippet(page, 'Token')
    const { monitors } = await (await get('/v1/monitors', ADMIN_TOKEN)).json()
    expect(monitors).toMatchObject([{ name: 'Third' }])
    expect((await get(`/v1/monitors/${monitors[0].id}`, token)).status).toBe(200)
    expect(await page.evaluate("sessionStorage.getItem('mcp-lookout:unanswered')")).toBeNull()
  })
})
