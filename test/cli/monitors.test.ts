import { getRequestListener } from '@hono/node-server'
import { expect, it } from 'vitest'
import { createApp } from '../../functions/app.ts'
import { ENDPOINT } from '../engine/results/in-process.ts'
import { watched } from '../monitor/history/support.ts'
import { ADMIN_TOKEN } from '../monitor/instance.ts'
import { listen } from '../servers/listen.ts'
import { runCli } from '../support/cli.ts'
import { forThisTest } from '../support/servers.ts'

it('prints the monitors, the worst first, and filters them', { timeout: 120_000 }, async () => {
  const instance = await watched('KV', { name: 'Books\u001b[2J | x', tags: ['prod'], approval: true })
  await instance.changeTo('find_book')
  await instance.create({ endpoint: `${ENDPOINT}/dead`, name: 'Maps' })
  const app = createApp({ clientAddress: () => 'client' })
  // Pages of one monitor show that the command follows the cursor.
  const serve = ({ url, headers }: Request) =>
    app.request(`${url}${url.includes('?') ? '&' : '?'}limit=1`, { headers }, instance.env)
  const api = await forThisTest(listen(getRequestListener(serve, { overrideGlobalObjects: false })))
  const monitors = (args: string[], token = ADMIN_TOKEN) =>
    runCli(['monitors', ...args, '--server', api.origin], { env: { MCP_LOOKOUT_TOKEN: token } })

  const { code, stdout } = await monitors([])
  expect([code, ...stdout.split('\n')]).toEqual([
    0,
    expect.stringMatching(/^Health +Name +Uptime +Last change +Tags +Id$/),
    expect.stringMatching(/^down +Maps +0% +- +- +mon_/),
    expect.stringMatching(/^healthy +Books.* 100% +[\d-]+ [\d:]+ UTC, not approved +prod +mon_/),
    '',
    '2 monitors: 1 healthy, 1 down. 1 change awaits approval.',
    '',
  ])
  expect(stdout).not.toContain('\u001b')
  const filtered = await monitors([
    'books',
    '--tag',
    'prod',
    '--health',
    'healthy',
    'stale',
    '--unapproved',
    '--format',
    'json',
  ])
  expect(JSON.parse(filtered.stdout).monitors).toMatchObject([{ id: instance.monitor.id }])
  expect((await monitors(['--health', 'down', '--format', 'markdown'])).stdout).toMatch(
    /^\*\*1 monitor: 1 down\.\*\*\n\n.*\n.*\n\| down \| Maps /,
  )
  expect(await monitors([], instance.monitor.token)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('admin token'),
  })
})
