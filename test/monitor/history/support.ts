import { expect } from 'vitest'
import { ENDPOINT, inProcess } from '../../engine/results/in-process.ts'
import { tool } from '../../servers/fake.ts'
import { variablesFor } from '../backup/support.ts'
import { startInstance } from '../instance.ts'

export const DAY = 86_400

/** A name without digits, since a number that keeps moving is quiet. */
export const word = (number: number) => String(number).replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)])

/** An instance whose servers are all one `fetch`. Set `server.tools` to change them, and `server.isDown` to stop them. */
export async function instanceWithServer(store: string, variables = {}) {
  const server = { tools: ['find_book', 'list_shelves'], isDown: false, onRequest: async () => {} }
  const serve = inProcess('legacy', {
    'tools/list': () => ({ jsonrpc: '2.0', id: 0, result: { tools: server.tools.map((name) => tool(name)) } }),
  })
  async function fetch(url: string, init: RequestInit) {
    await server.onRequest()
    return server.isDown || url.includes('/dead') ? new Response('Bad gateway', { status: 502 }) : serve(url, init)
  }
  const settings = { ...(await variablesFor(store)), ...variables }
  return { ...startInstance(settings, { fetch }), server, network: { fetch } }
}

export async function watched(store: string, settings = {}) {
  const instance = await instanceWithServer(store)
  const monitor = await instance.create({ endpoint: ENDPOINT, probe: 'none', ...settings })
  const path = `/v1/monitors/${monitor.id}`
  async function get(rest = '') {
    const { status, text, json } = await instance.call('GET', path + rest, { token: monitor.token })
    expect(status, text).toBe(200)
    return json
  }
  return {
    ...instance,
    monitor,
    path,
    get,
    approve: (version: string) => instance.call('POST', `${path}/approve`, { body: { version }, token: monitor.token }),
    /** Gives the monitor's status after the server has come to these tools. */
    async changeTo(...tools: string[]) {
      instance.server.tools = tools
      await instance.tick(2 * DAY)
      return (await get()).status
    },
  }
}

export const toolsOf = (report) => report.entries.tools.map(({ name }) => name).sort()
