import { type Command, Option } from 'commander'
import { parseHttpUrl } from '../../lib/base/address.ts'
import { dig } from '../../lib/base/json/value.ts'
import { visible } from '../../lib/base/text.ts'
import { NAME } from '../../lib/base/version.ts'
import { beginLogin, finishLogin, LoginError } from '../../lib/client/grant/login.ts'
import { maskEndpoint } from '../../lib/client/http/credentials.ts'
import { LIVE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { withOptionFlags } from '../flags.ts'
import { connectToInstance, InstanceRefusal } from '../instance.ts'
import { approveInBrowser, type BrowserFlags } from '../login/browser.ts'
import { loginFileOf } from '../login/file.ts'
import { type ClientFlags, clientOf, pinnedIssuer, SECRET_VARIABLE, withClientFlags } from '../login/flags.ts'
import { EXIT, UsageError } from '../output.ts'

interface Flags extends ClientFlags, BrowserFlags {
  monitor?: string
  server?: string
}

const { endpoint, timeout, headers } = LIVE_OPTIONS
const OPTIONS = { endpoint, timeout, headers }

async function logInHere(url: string, flags: Flags): Promise<string> {
  const options = parseInput(optionsSchema(OPTIONS), { ...flags, endpoint: url })
  const client = clientOf(flags)
  const file = await loginFileOf(options.endpoint)
  const issuer = client.issuer ?? (await pinnedIssuer(file, client.clientId))
  // A folder that cannot be written is found before anybody approves anything.
  await file.locked(async () => {})
  const { refreshToken, expiresAt } = await approveInBrowser(flags, async (redirectUri) => {
    const { url, pending } = await beginLogin(options, { ...client, issuer, redirectUri })
    return {
      url,
      async finish(callback) {
        const grant = await finishLogin(options, pending, callback)
        await file.locked(async () => file.write({ ...(await file.read().catch(() => ({}))), grant }))
        return grant
      },
    }
  })
  const ends = !refreshToken && expiresAt
  const note = ends ? `\nThe issuer gave no refresh token, so it ends at ${new Date(expiresAt).toISOString()}.` : ''
  return `Logged in to ${maskEndpoint(options.endpoint)}. The login is kept in ${file.path}.${note}`
}

/** The instance runs both halves, so the monitor's tokens never reach this machine. */
async function logInMonitor(id: string, server: string, flags: Flags): Promise<string> {
  const call = connectToInstance(server, "the monitor's token")
  const path = `/v1/monitors/${encodeURIComponent(id)}/oauth`
  const client = clientOf(flags)
  const monitor = await approveInBrowser(flags, async (redirectUri) => {
    const { url, ticket } = await call<{ url: string; ticket: string }>('POST', `${path}/begin`, {
      ...client,
      redirectUri,
    })
    const address = parseHttpUrl(url)
    if (!address) throw new UsageError('--server gave no address to open. Is it an mcp-lookout instance?')
    return {
      url: address.href,
      finish: (callback) => call('POST', `${path}/finish`, { ticket, query: String(callback) }),
    }
  })
  return visible(`${id} has a grant of its own now, and is ${dig(monitor, 'status', 'health')}.`)
}

function logIn(url: string | undefined, flags: Flags): Promise<string> {
  const { monitor, server } = flags
  if (url && !monitor && !server) return logInHere(url, flags)
  if (!url && monitor && server) return logInMonitor(monitor, server, flags)
  throw new UsageError('Give either a URL, or --monitor ID with --server URL.')
}

async function run(url: string | undefined, flags: Flags): Promise<void> {
  try {
    process.stdout.write(`${await logIn(url, flags)}\n`)
  } catch (error) {
    if (!(error instanceof LoginError || (error instanceof InstanceRefusal && error.status === 502))) throw error
    process.stderr.write(`${NAME}: ${visible(error.message)}\n`)
    process.exitCode = EXIT.failed
  }
}

export function define(command: Command): void {
  command
    .description('log in to a server that uses OAuth, for later commands or for a monitor')
    .argument('[url]', 'the MCP endpoint')
    .option('--no-browser', 'only print the address to open')
    .option(
      '--port <port>',
      'the port of the redirect URI, http://127.0.0.1:PORT/callback (default: a free one)',
      Number,
    )
    .addOption(
      new Option('--monitor <id>', 'give this monitor a grant, with its token in MCP_LOOKOUT_TOKEN').conflicts(
        Object.keys(OPTIONS),
      ),
    )
    .option('--server <url>', 'the mcp-lookout instance that has the monitor')
  withClientFlags(command, `use this client instead of registering one, with any secret in ${SECRET_VARIABLE}`)
  withOptionFlags(command, OPTIONS).action(run)
}
