import { describeType } from '../../lib/base/json/value.ts'
import { LIMITS } from '../../lib/base/limits.ts'
import { clip, listSome, plural, quote } from '../../lib/base/text.ts'
import { connect } from '../../lib/client/connect.ts'
import { readEra } from '../../lib/client/lists.ts'
import { foreignVersions } from '../../lib/model/access.ts'
import type { ProcessRecord } from '../../lib/model/conduct.ts'
import type { ListEnd, ListEvidence } from '../../lib/model/evidence.ts'
import { type Exchange, errorOf, resultOf } from '../../lib/model/exchange.ts'
import { declares } from '../../lib/model/report.ts'
import { MODERN } from '../../lib/model/revisions.ts'
import type { Problem } from '../../lib/model/rule.ts'
import { describeHandshakeFailure } from '../../lib/rules/connection/access.ts'
import { lastPage } from '../../lib/rules/connection/lists.ts'
import { conductProblems, startAdvice } from '../../lib/rules/stdio/conduct.ts'
import { UsageError } from '../output.ts'
import { createStdioConnector } from './connector.ts'
import type { Launch } from './launch.ts'
import { maskerOf } from './secrets.ts'

export interface ListedTools {
  tools: unknown[]
  protocolVersion: string
  /** What the process did wrong without keeping us from its tools. */
  problems: Problem[]
  /** Lines for standard error. */
  notices: string[]
}

const LIST_FAULTS: Record<Exclude<ListEnd, 'complete' | 'failed'>, string> = {
  malformed: 'The result of tools/list has no "tools" array, or a "nextCursor" that is not a string.',
  'cursor-repeats': 'tools/list gave the same "nextCursor" twice, so the list never ends.',
  'page-limit': `tools/list has more than the limit of ${plural(LIMITS.listPages, 'page')}.`,
  'item-limit': `tools/list has more than the limit of ${plural(LIMITS.listItems, 'tool')}.`,
}

type Mask = (text: string) => string

/** Why a request gave no result, as a sentence. */
function describeFailure(exchange: Exchange, mask: Mask): string {
  const { failure, rpc, reply } = exchange
  if (failure?.kind === 'timeout') return `Timed out: the server did not answer ${rpc?.method}.`
  if (failure) return `${failure.message.replace(/^./, (first) => first.toUpperCase())}.`
  const spoken = foreignVersions(exchange)
  if (spoken)
    return `The server does not accept MCP ${MODERN} or an earlier revision. It names ${clip(mask(listSome(spoken)), 240)}.`
  if (resultOf(exchange)) return `The handshake failed: ${describeHandshakeFailure(exchange)}.`
  if (!reply?.error) return `The server answered ${rpc?.method} with a result that is ${describeType(reply?.result)}.`
  const { code, message } = errorOf(exchange) ?? {}
  const detail = typeof message === 'string' ? `${quote(code)}: ${message}` : JSON.stringify(reply.error)
  return `The server answered ${rpc?.method} with the error ${clip(mask(detail), 240)}`
}

/** What the server wrote beside the protocol. */
function transcriptOf({ stray, stderr }: ProcessRecord): string[] {
  const quoted = (lines: readonly string[]): string[] => lines.map((line) => `  | ${line}`)
  const strays = stray && [
    `The server wrote ${plural(stray.count, 'line')} of other text to stdout, which must carry only MCP messages, one a line. Some clients disconnect over this, so log to stderr. The text begins:`,
    ...quoted(stray.samples),
  ]
  return [...(strays ?? []), ...(stderr.length > 0 ? ['The end of its stderr:', ...quoted(stderr)] : [])]
}

/** Starts a stdio server of either era, reads all of its tools and stops it. Throws a `UsageError` that explains a failure. */
export async function listTools(launch: Launch, timeout: number): Promise<ListedTools> {
  const connector = createStdioConnector(launch, { timeout, listsOnly: true })
  const { contact, eras } = await connect(connector)
  const [main] = eras
  // A server that forgets to declare its tools may still list them.
  const era =
    main && (await readEra(connector, { ...main, facts: { ...main.facts, capabilities: { tools: {} } } }, true))
  await connector.closeAll()

  const { conduct } = connector
  const mask = maskerOf(launch)
  const [record = { stderr: [] }] = conduct.processes
  const refusal = (cause: string, advice?: string): UsageError =>
    new UsageError([cause, ...transcriptOf(record), advice].filter(Boolean).join('\n'))
  const refusalOf = (exchange: Exchange): UsageError => refusal(describeFailure(exchange, mask), startAdvice(exchange))
  if (conduct.startFailure) throw refusal(`Cannot start the server: ${conduct.startFailure}.`)
  if (!main) throw refusalOf(contact.decisive)

  const list = era?.lists.tools as ListEvidence
  const declaresTools = declares(main.facts.capabilities, 'tools')
  const hasNone = !declaresTools && list.exchanges[0].reply?.error
  if (list.end === 'failed' && !hasNone) throw refusalOf(lastPage(list))
  if (list.end !== 'failed' && list.end !== 'complete') throw refusal(LIST_FAULTS[list.end])
  const notices = record.stray ? transcriptOf(record) : []
  if (list.items.length === 0) notices.push(`The server ${declaresTools ? 'lists no tools' : 'does not offer tools'}.`)
  return {
    tools: list.items,
    protocolVersion: main.facts.revision,
    problems: conductProblems(conduct, contact),
    notices,
  }
}
