import { join } from 'node:path'
import { fakeServer, paymentRequired, plain, tool } from './fake.ts'
import { protectedServer, startIssuer } from './issuer.ts'
import { deadUrl } from './listen.ts'

export const PLANTED = join(import.meta.dirname, 'stdio/planted.ts')
export const TEAM_KEY = 'team-key-4f91c2e7'

/** A team's 30 servers: 3 over stdio, 20 open, 4 with a header, 2 with OAuth, and a dead one. The key is in `TEAM_KEY`. */
export async function startTeam(delayMs = 0) {
  const issuer = await startIssuer()
  const own = (name: string) => ({ delayMs, tools: [tool(`find_${name}`), tool(`list_${name}`)] })
  const several = (kind: string, count: number, start: (name: string) => ReturnType<typeof fakeServer>) =>
    Promise.all(Array.from({ length: count }, async (_, at) => [`${kind}${at}`, await start(`${kind}${at}`)] as const))
  const bend = ({ headers }) => (headers['x-api-key'] === TEAM_KEY ? undefined : plain(401))
  let nonce = 0
  const paymentRequests = (name: string) => ({
    get [`find_${name}`]() {
      const extra = { name: 'USD Coin', version: '2', nonce: `n${nonce++}` }
      return paymentRequired({ extra, payTo: team.payee }, { resource: { url: `mcp://tool/find_${name}` } })
    },
  })
  const remotes = Object.fromEntries([
    ...(await several('open', 19, (name) => fakeServer(own(name)))),
    ...(await several('paid', 1, (name) => fakeServer({ ...own(name), paymentRequests: paymentRequests(name) }))),
    ...(await several('keyed', 4, (name) => fakeServer({ ...own(name), bend }))),
    ...(await several('oauth', 2, (name) => protectedServer(issuer, own(name)))),
  ])
  const entryOf = (name: string, url: string) => ({
    type: 'http',
    url,
    ...(name.startsWith('keyed') && { headers: { 'X-Api-Key': '${TEAM_KEY}' } }),
  })
  const team = {
    remotes,
    payee: '0x1111111111111111111111111111111111111111',
    mcpServers: Object.fromEntries([
      ...[0, 1, 2].map((at) => [`local${at}`, { command: process.execPath, args: ['--no-warnings', PLANTED] }]),
      ...Object.entries(remotes).map(([name, { url }]) => [name, entryOf(name, url)]),
      ['dead', entryOf('dead', await deadUrl())],
    ]),
    close: () => Promise.all([issuer, ...Object.values(remotes)].map((server) => server.close())),
  }
  return team
}
