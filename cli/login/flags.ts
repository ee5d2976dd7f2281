import type { Command } from 'commander'
import { parseHttpUrl } from '../../lib/base/address.ts'
import { NAME } from '../../lib/base/version.ts'
import { credentialsOf, maskEndpoint } from '../../lib/client/http/credentials.ts'
import { OAuthSchema } from '../../lib/engine/options.ts'
import type { Grant, GrantStore, OAuthOptions } from '../../lib/model/grant.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { UsageError } from '../output.ts'
import { type LoginFile, loginFileOf } from './file.ts'

export const SECRET_VARIABLE = 'MCP_LOOKOUT_CLIENT_SECRET'

export interface ClientFlags {
  clientId?: string
  scope?: string
  issuer?: string
}

export interface LoginFlags extends ClientFlags {
  login?: boolean
  headers?: Record<string, string>
}

export function withClientFlags(command: Command, aboutClient: string): Command {
  return command
    .option('--client-id <id>', aboutClient)
    .option('--scope <scopes>', 'the OAuth scopes, separated by spaces (default: those that the server asks for)')
    .option('--issuer <url>', 'the only authorization server that may get secrets (default: the first seen)')
}

export function withNoLoginFlag(command: Command): Command {
  return command.option('--no-login', 'do not use a stored login')
}

export function withLoginFlags(command: Command): Command {
  return withNoLoginFlag(
    withClientFlags(command, `use OAuth client credentials, with the secret in ${SECRET_VARIABLE}`),
  )
}

/** The secret comes from the environment, since every user of a machine can read a process's arguments. */
export function clientOf({ clientId, scope, issuer }: ClientFlags): Partial<OAuthOptions> {
  const clientSecret = (clientId !== undefined && process.env[SECRET_VARIABLE]?.trim()) || undefined
  return parseInput(OAuthSchema.partial(), { clientId, clientSecret, scope, issuer })
}

export async function pinnedIssuer(file: LoginFile, clientId: string | undefined): Promise<string | undefined> {
  if (clientId === undefined) return undefined
  const { grant, pins = [] } = await file.read()
  return [...pins, grant].find((one) => one?.clientId === clientId)?.issuer
}

function storedLogin(file: LoginFile, endpoint: string, first: Grant): GrantStore {
  return {
    howToRenew: `Log in again with "${NAME} login ${maskEndpoint(endpoint)}", or give --no-login.`,
    load: async () => first,
    exclusively: (work) =>
      file.locked(async () => {
        const record = await file.read()
        if (!record.grant) throw new UsageError('The login was removed during the run.')
        return work(record.grant, (grant) => file.write({ ...record, grant }))
      }),
  }
}

/** Client credentials last for one run, but the issuer that they first went to is remembered. */
async function pinnedClient(file: LoginFile, client: OAuthOptions): Promise<GrantStore> {
  const { clientId } = client
  let pinned = await pinnedIssuer(file, clientId)
  let grant: Grant = { ...client, issuer: client.issuer ?? pinned }
  async function save(next: Grant): Promise<void> {
    grant = next
    const { issuer } = next
    // Whoever gives --issuer needs no file, unless that holds another.
    if (!issuer || issuer === (pinned ?? client.issuer)) return
    pinned = issuer
    const pin = async (): Promise<void> => {
      const { pins = [], ...rest } = await file.read()
      await file.write({ ...rest, pins: [...pins.filter((one) => one.clientId !== clientId), { clientId, issuer }] })
    }
    await file.locked(pin).catch((error: Error) => {
      process.stderr.write(`${NAME}: ${error.message} The issuer is not remembered, so pin it with --issuer.\n`)
    })
  }
  return { load: async () => grant, exclusively: (work) => work(grant, save) }
}

/**
 * The OAuth options for one server, to spread into a live call: the client that the flags give, or else the endpoint's
 * stored login, unless an Authorization header is given. `endpoint` is undefined for a stdio server.
 */
export async function loginFor(endpoint: string | undefined, flags: LoginFlags): Promise<{ grantStore?: GrantStore }> {
  const { clientId, ...client } = clientOf(flags)
  if (clientId === undefined && (client.scope ?? client.issuer))
    throw new UsageError('--scope and --issuer need --client-id.')
  if (clientId !== undefined && endpoint === undefined) throw new UsageError('--client-id is for a server at a URL.')
  // The library refuses a bad URL, in better words.
  if (endpoint === undefined || !parseHttpUrl(endpoint)) return {}
  const file = await loginFileOf(endpoint)
  if (clientId !== undefined) {
    if (!client.clientSecret) throw new UsageError(`Set ${SECRET_VARIABLE} to the secret of that client.`)
    return { grantStore: await pinnedClient(file, { ...client, clientId }) }
  }
  if (flags.login === false || credentialsOf(endpoint, flags.headers).headers.authorization) return {}
  const { grant } = await file.read()
  return grant ? { grantStore: storedLogin(file, endpoint, grant) } : {}
}
