import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { browse, DESKTOP, protectedServer, ROBOT, startIssuer } from '../servers/issuer.ts'
import { pythonServer } from '../servers/python.ts'
import { runCli, scratchFolder } from '../support/cli.ts'
import { runLogin } from '../support/login.ts'
import { findMcpPython } from '../support/python.ts'
import { codesOf, errorsOf, fake, forThisTest } from '../support/servers.ts'

function newUser(variables = {}) {
  const env = { XDG_CONFIG_HOME: scratchFolder(), ...variables }
  const folder = join(env.XDG_CONFIG_HOME, 'mcp-lookout/logins')
  const path = () => join(folder, readdirSync(folder)[0])
  const stored = () => JSON.parse(readFileSync(path(), 'utf8'))
  const cli = (...args: string[]) => runCli(args, { env })
  return {
    env,
    folder,
    path,
    stored,
    cli,
    validate: async (...args: string[]) => JSON.parse((await cli('validate', '--format', 'json', ...args)).stdout),
    expire() {
      const login = stored()
      writeFileSync(path(), JSON.stringify({ ...login, grant: { ...login.grant, renewAt: 1, expiresAt: 1 } }))
    },
  }
}

async function setUp(issuerConfig = {}) {
  const issuer = await forThisTest(startIssuer(issuerConfig))
  return { issuer, server: await forThisTest(protectedServer(issuer)) }
}

describe('login, against oidc-provider', () => {
  it('registers, serves later commands that race, and ends with logout', async () => {
    const [{ issuer, server }, user] = [await setUp(), newUser()]
    const login = await runLogin([server.url], user.env, async (address) => {
      const redirectUri = new URL(address).searchParams.get('redirect_uri')
      expect((await browse(`${redirectUri}?code=forged&state=wrong`)).status).toBe(400)
      return browse(address)
    })
    expect(login).toMatchObject({ code: 0, page: { status: 200 } })
    expect([user.folder, user.path()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
    expect(user.stored()).toMatchObject({ formatVersion: 1, grant: { issuer: issuer.url } })

    user.expire()
    const results = await Promise.all([
      user.cli('validate', server.url, '--format', 'json'),
      user.cli('compliance', server.url),
      user.cli('compare', server.url, server.url),
    ])
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0])
    expect(issuer.tokenCalls.map((call) => call.grant_type)).toEqual(['authorization_code', 'refresh_token'])
    for (const secret of issuer.secrets()) expect(JSON.stringify([login, results])).not.toContain(secret)
    expect((await user.validate(server.url, '--no-login')).state).toBe('auth-required')

    expect((await user.cli('logout', server.url)).stdout).toContain('The issuer has revoked the grant.')
    expect(readdirSync(user.folder)).toEqual([])
  })

  it('takes --client-id, keeps its token from a server that moves, and says how to renew', async () => {
    const [{ issuer, server }, user] = [await setUp({ registration: false }), newUser()]
    const refused = await runLogin([server.url], user.env)
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/at registration\..*--client-id/) })
    expect((await runLogin([server.url, '--client-id', DESKTOP], user.env)).code).toBe(0)

    server.guard.issuer = (await forThisTest(startIssuer())).url
    expect(codesOf(await user.validate(server.url))).toContain('AUTH-021')
    expect(server.tokensSeen).toEqual([])

    server.guard.issuer = issuer.url
    await issuer.revokeGrants()
    const ended = await user.cli('validate', server.url)
    expect(ended).toMatchObject({ code: 3, stdout: expect.stringContaining(`mcp-lookout login ${server.url}`) })

    writeFileSync(user.path(), JSON.stringify({ ...user.stored(), formatVersion: 2 }))
    expect(await user.cli('validate', server.url)).toMatchObject({ code: 2, stderr: expect.stringContaining('later') })
  })

  it('names the step that failed', async () => {
    const [{ issuer, server }, { env }] = [await setUp(), newUser()]
    expect((await runLogin([(await fake()).url], env)).stderr).toContain('at discovery. The server answers without')
    issuer.state.isAway = true
    expect((await runLogin([server.url], env)).stderr).toMatch(/at token exchange\..*HTTP 503/)
    issuer.state.denies = true
    expect((await runLogin([server.url], env)).stderr).toMatch(/at authorization\..*"access_denied" \("Not today"\)/)
  })
})

it('--client-id uses the secret of the environment, and remembers only the issuer', async () => {
  const [{ server }, user] = [await setUp(), newUser({ MCP_LOOKOUT_CLIENT_SECRET: ROBOT.clientSecret })]
  const report = await user.validate(server.url, '--client-id', ROBOT.clientId)
  expect(report.state).toBe('up')
  expect(codesOf(report).join()).not.toContain('VAL-')
  expect(Object.keys(user.stored())).toEqual(['formatVersion', 'endpoint', 'pins'])
  const other = await forThisTest(startIssuer())
  server.guard.issuer = other.url
  expect(codesOf(await user.validate(server.url, '--client-id', ROBOT.clientId))).toContain('AUTH-021')
  expect(other.tokenCalls).toEqual([])
})

it("compare sends the secret of --client-id only to the first side's issuer", async () => {
  const [first, second] = [await setUp(), await setUp()]
  const user = newUser({ MCP_LOOKOUT_CLIENT_SECRET: ROBOT.clientSecret })
  const { stderr } = await user.cli('compare', first.server.url, second.server.url, '--client-id', ROBOT.clientId)
  expect([first, second].map(({ issuer }) => issuer.tokenCalls.length)).toEqual([1, 0])
  expect(stderr).toContain(second.issuer.url)
})

const python = findMcpPython()

describe.skipIf(!python)("login, against FastMCP's OAuth provider", () => {
  it('lets validate in, before and after a renewal', async () => {
    const [server, user] = [await forThisTest(pythonServer(python, 'fastmcp', 'oauth')), newUser()]
    expect(await runLogin([server.url], user.env)).toMatchObject({ code: 0 })
    const report = await user.validate(server.url)
    expect(report.entries.tools.map(({ name }) => name)).toEqual(['find_book', 'list_shelves'])
    expect(errorsOf(report)).toEqual([])
    const before = user.stored().grant.refreshToken
    user.expire()
    expect((await user.validate(server.url)).state).toBe('up')
    expect(user.stored().grant.refreshToken).not.toBe(before)
  })
})
