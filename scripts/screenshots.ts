import { mkdtemp, rm } from 'node:fs/promises'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium, type Page } from 'playwright-core'
import { localVariables } from '../cli/local/variables.ts'
import { startLocalWorker } from '../cli/local/worker.ts'
import { startExampleServer } from '../examples/server.ts'
import { bundleWorker, ROOT } from './bundle.ts'

// Retakes the README's screenshots, from the Worker bundle and example servers. CHROMIUM is the browser's path.

/** The report shows its endpoint, so this is the port that the README names. */
const EXAMPLE_PORT = 8788

const folder = await mkdtemp(join(tmpdir(), 'mcp-lookout-'))
const bundle = join(folder, 'worker.js')
await bundleWorker(bundle)
const { variables } = await localVariables(folder, {})
const worker = await startLocalWorker({ bundle, variables })
const servers: Server[] = []

async function startExample(port = 0): Promise<string> {
  const server = await startExampleServer(port)
  servers.push(server)
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

async function post(path: string, body: object = {}): Promise<{ id: string }> {
  const headers = { authorization: `Bearer ${variables.ADMIN_TOKEN}` }
  const response = await fetch(worker.url + path, { method: 'POST', headers, body: JSON.stringify(body) })
  if (!response.ok) throw new Error(`${path}: ${await response.text()}`)
  return (await response.json()) as { id: string }
}

/** Monitors an example server of its own, to which `mishap` is posted after a few good checks. */
async function addMonitor(settings: object, mishap?: { path: string; body?: string }): Promise<void> {
  const origin = await startExample()
  const { id } = await post('/v1/monitors', { endpoint: `${origin}/mcp`, failureThreshold: 1, ...settings })
  for (let check = 0; check < 3; check++) await post(`/v1/monitors/${id}/check`)
  if (mishap) await fetch(origin + mishap.path, { method: 'POST', body: mishap.body })
  await post(`/v1/monitors/${id}/check`)
}

const save = (page: Page, name: string): Promise<Buffer> =>
  page.screenshot({ path: join(ROOT, `docs/screenshots/${name}.png`), animations: 'disabled' })

const scrollTo = (page: Page, selector: string): Promise<unknown> =>
  page.evaluate(
    `scrollBy({ top: document.querySelector('${selector}').getBoundingClientRect().top - 16, behavior: 'instant' })`,
  )

async function shootReport(page: Page): Promise<void> {
  await page.goto(`${worker.url}/?endpoint=${await startExample(EXAMPLE_PORT)}/mcp`)
  await page.getByRole('button', { name: 'Validate', exact: true }).click()
  await page.getByRole('heading', { name: /^Verdict/ }).waitFor()
  await scrollTo(page, '#outcome')
  await save(page, 'report')
}

async function shootCheck(page: Page): Promise<void> {
  await page.goto(`${worker.url}/check`)
  const chooser = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Open', exact: true }).click()
  await (await chooser).setFiles(join(ROOT, 'examples/tools.json'))
  for (const target of ['anthropic', 'openai']) await page.getByLabel(target).check()
  await page.getByText('provider/schema-array-items').first().waitFor()
  await scrollTo(page, '#source')
  await save(page, 'check')
}

async function shootMonitors(page: Page): Promise<void> {
  await addMonitor({ name: 'Weather', tags: ['prod'] })
  await addMonitor({ name: 'Weather, staging', tags: ['staging'] }, { path: '/down' })
  await addMonitor(
    { name: 'Forecasts', tags: ['prod', 'paid'], approval: true },
    { path: '/pay-to', body: `0x${'2'.repeat(40)}` },
  )
  await page.setViewportSize({ width: 1100, height: 620 })
  await page.goto(`${worker.url}/monitors`)
  await page.getByLabel('Admin token').fill(variables.ADMIN_TOKEN ?? '')
  await page.getByRole('button', { name: 'Show all' }).click()
  await page.getByRole('link', { name: 'Forecasts' }).waitFor()
  await save(page, 'monitors')
}

try {
  // Text without coloured edges makes the files much smaller.
  const args = [
    '--disable-lcd-text',
    '--disable-background-networking',
    '--disable-component-update',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ]
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', args })
  try {
    for (const shoot of [shootReport, shootCheck, shootMonitors]) {
      await shoot(await browser.newPage({ viewport: { width: 1100, height: 800 } }))
    }
  } finally {
    await browser.close()
  }
} finally {
  for (const server of servers) server.close().closeAllConnections()
  await worker.stop()
  await rm(folder, { recursive: true })
}
