import { fork } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, it, onTestFinished } from 'vitest'
import { tool } from '../../servers/fake.ts'
import { built } from '../../support/built.ts'
import { fake, forThisTest } from '../../support/servers.ts'
import { ADMIN_TOKEN, ENCRYPTION_KEY } from '../../support/worker.ts'
import { startReceiver } from '../receiver.ts'

function largeTool(index: number) {
  const field = (name: string) => [name, { type: 'string', description: `The ${name} of a book on shelf ${index}.` }]
  const properties = Object.fromEntries(['title', 'author', 'subject', 'language', 'publisher', 'series'].map(field))
  return tool(`update_shelf_${index}`, {
    inputSchema: { type: 'object', properties },
    annotations: { destructiveHint: false },
  })
}

/** The bundle runs under Node, where the cap ends the process. Gives the function that sends it an order. */
function startCappedWorker() {
  const variables = JSON.stringify({ ADMIN_TOKEN, ENCRYPTION_KEY, ALLOW_PRIVATE_TARGETS: 'true' })
  const child = fork(join(import.meta.dirname, 'capped-worker.ts'), [built('worker.js'), variables], {
    execArgv: ['--max-old-space-size=128'],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  })
  onTestFinished(() => void child.kill())
  const died = text(child.stderr).then((said) => Promise.reject(new Error(`The Worker died: ${said}`)))
  died.catch(() => {})
  return async (order: 'tick' | object) => {
    child.send(order)
    return (await Promise.race([once(child, 'message'), died]))[0]
  }
}

it('six monitors of 5,000 tools report their changes from a Worker with a heap of 128 MB', async () => {
  const order = startCappedWorker()
  const [server, receiver] = await Promise.all([
    fake({ tools: [largeTool(0)], pageSize: 5000 }),
    forThisTest(startReceiver()),
  ])
  const ids: string[] = []
  for (let count = 0; count < 6; count++) {
    const settings = { endpoint: server.url, webhooks: [{ url: receiver.url }] }
    ids.push((await order(settings)).id)
  }
  /** A slow machine may leave some checks to a later tick. */
  async function expectReported(kind: string) {
    const reporters = () =>
      receiver.requests
        .map(({ body }) => JSON.parse(body).data)
        .flatMap(({ monitorId, changes }) => (changes?.[0].kind === kind ? monitorId : []))
    for (let tick = 0; tick < 6 && reporters().length < ids.length; tick++) await order('tick')
    expect(reporters().sort()).toEqual(ids.toSorted())
  }

  // First the replies are large and the baselines small, and then both are large.
  server.config.tools = Array.from({ length: 5000 }, (_, index) => largeTool(index))
  await expectReported('tool-added')
  server.config.tools.pop()
  await expectReported('tool-removed')
}, 600_000)
