import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, it, onTestFinished } from 'vitest'
import { startExampleServer } from '../../../examples/server.ts'
import { compare, validate } from '../../../lib/index.ts'
import { createVault } from '../../../lib/monitor/vault.ts'
import { runCli } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { forThisTest } from '../../support/servers.ts'
import { ENCRYPTION_KEY } from '../../support/worker.ts'
import { skip, startInstance } from '../instance.ts'
import { startReceiver } from '../receiver.ts'
import { importAll, STORES, variablesFor, viewOf } from './support.ts'

const pathOf = (name: string) => join(ROOT, 'test/fixtures/format-1', name)
const [page, tokens, report] = ['export', 'tokens', 'report'].map((name) =>
  JSON.parse(readFileSync(pathOf(`${name}.json`), 'utf8')),
)

async function exampleOrigin() {
  const server = await startExampleServer(0)
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

describe.each(STORES)('an export of format 1, on %s', (store) => {
  /** At the time of the export, since the log of attempts expires. */
  async function imported(network = {}) {
    skip((Date.parse(page.exportedAt) - Date.now()) / 1000)
    const instance = startInstance(await variablesFor(store), network)
    await importAll(instance, [page])
    return instance
  }

  it('opens whole', async () => {
    const instance = await imported()
    expect(page.monitors).toHaveLength(2)
    for (const { id, core, events, attempts } of page.monitors) {
      const view = await viewOf(instance, { id, token: tokens[id] })
      const { tokenHash, sealed, headerNames, targetVersion, policyVersion, formatVersion, name, webhooks, ...shown } =
        core.settings
      expect(view.monitor).toMatchObject({ ...shown, ...(name && { name }), status: core.state.status })
      expect(view.monitor.webhooks).toMatchObject(
        webhooks.map(({ id, format, minImpact }) => ({ id, format, minImpact })),
      )
      expect(view.snapshot).toMatchObject(JSON.parse(gunzipSync(Buffer.from(core.baseline.gzip, 'base64'))).report)
      expect(view.checks).toMatchObject(core.checks)
      expect(view.events).toMatchObject(
        events.map((text) => JSON.parse(text)).sort((a, b) => b.timestamp.localeCompare(a.timestamp)),
      )
      expect(view.deliveries).toMatchObject(attempts.toReversed())
    }
  })

  it('goes on where it stopped: with its credentials, its pending delivery and no change', async () => {
    const [origin, receiver] = await Promise.all([exampleOrigin(), forThisTest(startReceiver())])
    const sent = []
    // The servers of the export are long gone, so these take their requests.
    const instance = await imported({
      fetch(url: string, init: RequestInit) {
        const { pathname, search } = new URL(url)
        if (pathname === '/mcp') sent.push([search, new Headers(init.headers).get('x-api-key')])
        return fetch((pathname.startsWith('/hooks') ? receiver.origin : origin) + pathname + search, init)
      },
    })
    await instance.tick(60)
    expect(sent[0]).toEqual(['?tenant=fixture', 'fixture'])

    const { id, core, deliveries } = page.monitors.find((entry) => entry.deliveries.length > 0)
    const { secret } = await createVault(Buffer.from(ENCRYPTION_KEY, 'base64')).open(
      id,
      core.settings.webhooks[0].sealed,
    )
    const changes = receiver.verified(secret).filter(({ type }) => type === 'server.changed')
    expect(changes).toMatchObject([JSON.parse(deliveries[0]).event])
    const { json } = await instance.call('GET', `/v1/monitors/${id}/history`)
    expect(json.checks).toHaveLength(core.checks.length + 1)
    expect(json.checks[0].state).toBe('up')
  })
})

describe('a saved report of format 1', () => {
  it('shows no change against the same server, and a new payee against a changed one', async () => {
    const origin = await exampleOrigin()
    const endpoint = `${origin}/mcp`
    expect(compare({ before: report, after: await validate({ endpoint }) }).changes).toEqual([])

    await fetch(`${origin}/pay-to`, { method: 'POST', body: `0x${'2'.repeat(40)}` })
    const { code, stdout } = await runCli([
      'compare',
      pathOf('report.json'),
      endpoint,
      '--format',
      'json',
      '--fail-on',
      'risky',
    ])
    expect([code, JSON.parse(stdout).changes]).toMatchObject([1, [{ subject: 'get_forecast', impact: 'risky' }]])
  })
})
