import { setMaxListeners } from 'node:events'
import { availableParallelism } from 'node:os'
import { mapStrings } from '../../lib/base/json/map-strings.ts'
import { LIMITS } from '../../lib/base/limits.ts'
import { pathKeyMasker } from '../../lib/base/path-keys.ts'
import { listSome, plural, quote } from '../../lib/base/text.ts'
import { type ValidateOptions, validate } from '../../lib/engine/validate.ts'
import { type Finding, InputError } from '../../lib/model/finding.ts'
import type { Report } from '../../lib/model/report.ts'
import { concealer } from '../../lib/monitor/sync/variables.ts'
import { CHECK } from '../../lib/rules/check/rules.ts'
import { judgeTransport } from '../../lib/rules/check/transport.ts'
import { judgeListing } from '../../lib/rules/listing/judge.ts'
import { printNotice } from '../lint/settings.ts'
import { loginFor } from '../login/flags.ts'
import { UsageError } from '../output.ts'
import { withProgress } from '../progress.ts'
import { sideBySide } from '../side-by-side.ts'
import { inspectCommand } from '../stdio/engine.ts'
import { runHeadersHelper } from './headers-helper.ts'
import { noRoute, type ServerRoute } from './route.ts'
import type { NamedServer } from './servers.ts'

export type VisitOptions = Omit<ValidateOptions, 'endpoint'> & { jobs?: number; login?: boolean }

export interface Visit {
  server: NamedServer
  /** Absent if the server's entry did not let us try. */
  report?: Report
  /** About the entry or the listing. */
  findings: Finding[]
}

export const SERVERS_AT_ONCE = 32
const OF_ONE_ORIGIN = 8
/** Starting a process takes CPU, and one that waits too long for it would seem to hang. */
const COMMANDS_AT_ONCE = Math.max(8, availableParallelism())

function groupOf({ route: { remote } }: NamedServer): [string, number] {
  return remote ? [new URL(remote.endpoint).origin, OF_ONE_ORIGIN] : ['stdio', COMMANDS_AT_ONCE]
}

/** A later header replaces an earlier one of its name, in any case of letters. */
function mergedHeaders(...layers: (Record<string, string> | undefined)[]): Record<string, string> {
  const all = layers.flatMap((layer) => Object.entries(layer ?? {}))
  return Object.fromEntries(new Map(all.map((header) => [header[0].toLowerCase(), header])).values())
}

/** The route with the headers of its helper. Without them a server could only refuse us, unless `--header` stands in. */
async function withHelperHeaders(route: ServerRoute, { headers, signal }: VisitOptions): Promise<ServerRoute> {
  const { remote, helper } = route
  if (!remote || !helper) return route
  const outcome = await runHeadersHelper(helper, signal)
  if ('headers' in outcome)
    return { ...route, remote: { ...remote, headers: mergedHeaders(remote.headers, outcome.headers) } }
  const effect = headers ? 'was asked without its headers' : 'was not contacted'
  const failed = noRoute(CHECK.headersHelper, `"headersHelper" ${outcome.failure}, so the server ${effect}.`)
  return headers ? { ...route, ...failed } : failed
}

async function reportOn(
  { launch, remote, startupMs }: ServerRoute,
  { headers: given, login, ...shared }: VisitOptions,
): Promise<Report | undefined> {
  const timeout = startupMs ? Math.max(startupMs, shared.timeout ?? LIMITS.defaultTimeoutMs) : shared.timeout
  const options = { ...shared, timeout }
  if (launch) return inspectCommand({ ...options, ...launch }, true)
  if (!remote) return undefined
  const { endpoint } = remote
  const headers = mergedHeaders(remote.headers, given)
  return validate({ ...options, endpoint, headers, ...(await loginFor(endpoint, { login, headers })) })
}

async function visit(server: NamedServer, options: VisitOptions): Promise<Visit> {
  const { listed } = server
  const route = await withHelperHeaders(server.route, options)
  const [conceal, maskKeys] = [
    concealer(route.secrets ?? new Map()),
    pathKeyMasker(route.remote ? [route.remote.endpoint] : []),
  ]
  // The result goes into a lock and a CI log, which other people read.
  const mask = (text: string): string => conceal(maskKeys(text))
  try {
    const report = await reportOn(route, options)
    if (!report) return { server, findings: route.findings }
    const findings = [
      ...route.findings,
      ...(route.declared ? judgeTransport(route.declared, report) : []),
      ...(listed ? judgeListing(listed, report) : []),
    ]
    return { server, findings, report: mapStrings(report, mask) as Report }
  } catch (error) {
    if (error instanceof InputError) {
      const faults = error.findings.map(({ location, message }) => `${location}: ${message}`)
      return { server, findings: noRoute(CHECK.badEntry, mask(faults.join(' '))).findings }
    }
    // The fault is on our side, as with a stored login that cannot be read.
    return { server, findings: noRoute(CHECK.notChecked, mask((error as Error).message)).findings }
  }
}

/** Validates the servers side by side. Whatever one of them does, the others are still seen. */
export function visitAll(
  servers: readonly NamedServer[],
  { jobs = SERVERS_AT_ONCE, ...options }: VisitOptions,
): Promise<Visit[]> {
  const origins = new Set(servers.filter(({ route }) => route.remote).map((server) => groupOf(server)[0]))
  if (options.headers && origins.size !== 1) {
    throw new UsageError(
      '--header is for the remote servers of one origin, so that no other gets the secret. Choose them with --only.',
    )
  }
  const started = servers.filter(({ route }) => route.launch ?? route.helper)
  if (started.length > 0) {
    const files = [...new Set(started.map(({ file }) => file))].join(', ')
    const names = listSome(
      started.map(({ name }) => quote(name)),
      3,
    )
    printNotice(`Starting ${plural(started.length, 'command')} from ${files}, with your rights: ${names}.`)
  }
  const waiting = new Set(servers)
  const label = (): string => `Checked ${servers.length - waiting.size} of ${plural(servers.length, 'server')}`
  return withProgress(label, (runtime) => {
    setMaxListeners(0, runtime.signal)
    return sideBySide(servers, { atOnce: jobs, groupOf }, async (server) => {
      if (runtime.signal.aborted) return { server, findings: [] }
      return visit(server, { ...options, ...runtime }).finally(() => waiting.delete(server))
    })
  })
}
