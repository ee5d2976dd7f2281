import { assertNoAuthorization } from '../../client/grant/bearer.ts'
import type { ChannelOptions } from '../../client/grant/channel.ts'
import {
  beginLogin,
  finishLogin,
  LOGIN_MINUTES,
  LoginError,
  type LoginRequest,
  type PendingLogin,
} from '../../client/grant/login.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { serverAddressOf } from '../check/reader.ts'
import type { MonitorEdit } from '../edit.ts'
import { unlessSealed } from '../errors.ts'
import type { Monitor } from '../records.ts'
import type { Service } from '../service.ts'
import { grantStoreOf } from './keep.ts'

// A login for a monitor. The instance stores nothing between the halves: the owner carries a sealed ticket.

interface Ticket {
  pending: PendingLogin
  endpoint: string
  until: number
}

/** A ticket is sealed under a name of its own, so that no stored secret passes for one. */
const ticketName = ({ id }: Monitor): string => `${id}:login`

/** The grant takes the place of any Authorization header. */
async function channelOf(service: Service, monitor: Monitor): Promise<ChannelOptions> {
  const { endpoint, headers: stored } = await serverAddressOf(service, monitor)
  const { authorization: _, ...headers } = stored
  assertNoAuthorization({ endpoint, headers })
  return { ...service.http, endpoint, headers, timeout: monitor.timeout ?? service.http.timeout }
}

export async function beginMonitorLogin(
  service: Service,
  monitor: Monitor,
  request: LoginRequest,
): Promise<{ url: string; ticket: string }> {
  const seal = (ticket: object): Promise<string> => service.vault.seal(ticketName(monitor), ticket, 'oauth')
  // An instance that has no key refuses before it registers anywhere.
  await seal({})
  const store = request.clientId === monitor.oauth?.shown.clientId ? grantStoreOf(service, monitor) : undefined
  const issuer = request.issuer ?? (store && (await unlessSealed(store.load()))?.issuer)
  const { url, pending } = await beginLogin(await channelOf(service, monitor), { ...request, issuer })
  const ticket: Ticket = { pending, endpoint: monitor.endpoint, until: service.now() + LOGIN_MINUTES * 60_000 }
  return { url, ticket: await seal(ticket) }
}

/** Exchanges the code, and gives the edit that hands the monitor its grant. */
export async function finishMonitorLogin(
  service: Service,
  monitor: Monitor,
  { ticket, query }: { ticket: string; query: string },
): Promise<MonitorEdit> {
  const opened = await unlessSealed(service.vault.open<Ticket>(ticketName(monitor), ticket))
  if (opened?.endpoint !== monitor.endpoint || opened.until < service.now()) {
    const message = `It is not for this monitor and its endpoint, or is more than ${LOGIN_MINUTES} minutes old. Begin again.`
    refuse(ARGUMENT_RULES.invalid, 'ticket', message)
  }
  const channel = await channelOf(service, monitor)
  const oauth = await finishLogin(channel, opened.pending, new URLSearchParams(query))
  if (!oauth.refreshToken && oauth.expiresAt) {
    const why = `The issuer gave no refresh token, so the monitor would be locked out at ${new Date(oauth.expiresAt).toISOString()}. Allow this client refresh tokens, or use client credentials.`
    throw new LoginError('token exchange', why)
  }
  return { oauth, headers: channel.headers }
}
