import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { createApp } from '../../../functions/app.ts'
import { run } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'
import { startWorker } from '../../support/worker.ts'

describe('serving the pages', () => {
  it('gives each page a strict policy, and assets that can be cached for good', async () => {
    const { url } = await startWorker({ API_TOKEN: 'secret' })
    for (const path of ['/', '/check', '/docs', '/m/none']) {
      const response = await fetch(url + path)
      const policy = response.headers.get('content-security-policy')
      expect(policy).toMatch(/^default-src 'none';.*form-action 'none'; frame-ancestors 'none'/)
      expect(policy).not.toMatch(/unsafe|\*|:/)
      expect(policy.includes('connect-src')).toBe(path === '/')
      expect(response.headers.get('referrer-policy')).toBe('no-referrer')
      const assets = (await response.text()).match(/(?<==")\/assets\/[^"]+/g)
      expect(assets.length).toBeGreaterThan(1)
      for (const asset of assets) {
        const { status, headers } = await fetch(url + asset, { method: 'HEAD' })
        expect([status, headers.get('cache-control')]).toEqual([200, expect.stringContaining('immutable')])
      }
    }
    expect((await fetch(`${url}/favicon.ico`)).headers.get('content-type')).toMatch(/^image\/svg\+xml/)
    expect((await fetch(`${url}/assets/constructor`)).status).toBe(404)
  })

  it('offers the example server only where one is running', async () => {
    const app = createApp({ clientAddress: () => 'test' })
    const home = async (EXAMPLE_ENDPOINT: string) =>
      (await app.request('/', {}, { LOCAL_ONLY: 'true', EXAMPLE_ENDPOINT })).text()
    expect(await home('http://127.0.0.1:9001/mcp')).toContain('value="http://127.0.0.1:9001/mcp">Use the example')
    expect(await home('')).not.toContain('Use the example')
  })

  it('leads a reader with a wrong address to a page, and gives a program JSON', async () => {
    const app = createApp({ clientAddress: () => 'test' })
    const slashed = await app.request('/m/mon_1/?a=b')
    expect([slashed.status, slashed.headers.get('location')]).toEqual([308, '/m/mon_1?a=b'])
    const typeAt = async (path: string, accept: string) =>
      (await app.request(path, { headers: { accept } })).headers.get('content-type')
    expect(await typeAt('/m/mon_1/settings', 'text/html')).toMatch(/^text\/html/)
    expect(await typeAt('/m/mon_1/settings', '*/*')).toBe('application/problem+json')
    expect(await typeAt('/v1/nothing', 'text/html')).toBe('application/problem+json')
  })

  it('lets Node load the app from source, though it cannot read JSX', async () => {
    const app = new URL('functions/app.ts', pathToFileURL(ROOT))
    const script = `console.log(typeof (await import('${app}')).createApp)`
    expect((await run(process.execPath, ['--input-type=module', '-e', script])).stdout).toBe('function\n')
  })
})
