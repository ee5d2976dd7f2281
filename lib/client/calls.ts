import type { JsonObject } from '../base/json/value.ts'
import { outcomeOf } from '../model/access.ts'
import { describeOutcome, type Exchange, type HeaderMap, statusOf } from '../model/exchange.ts'
import type { ToolNote } from '../model/report.ts'
import type { Sample } from '../model/sample.ts'
import type { ToolCall } from '../model/tool-outcome.ts'
import { harmlessArguments } from './arguments.ts'
import type { OpenedSession } from './connect.ts'
import type { Run } from './connector.ts'
import { parameterHeaders, rpcNotification } from './http/jsonrpc.ts'
import { type ChosenTool, skippedTool } from './policy.ts'

interface ToolCalls {
  calls: ToolCall[]
  /** The replies to those calls. */
  samples: Sample[]
  /** The chosen tools that were not called, because the run stopped first. */
  unsent: ToolNote[]
  /** The names of those, and of the tools whose call was cut off or answered with 429, in the order of calling. */
  unfinished: string[]
  /** The first 401, for OAuth discovery. */
  challenge?: Exchange
}

/** Sends a request that sets the server to work, and tells it to stop if we stop waiting. */
export async function requestOrCancel(
  run: Run,
  { session, facts }: OpenedSession,
  method: string,
  params: JsonObject,
  headers?: HeaderMap,
): Promise<Exchange> {
  const exchange = await session.request(method, params, { headers })
  if (facts.era === 'legacy' && exchange.failure?.kind === 'timeout') {
    // In this era hanging up is no cancellation, and the server would go on working.
    const cancelled = rpcNotification('notifications/cancelled', { requestId: exchange.rpc?.id, reason: 'timeout' })
    await session.post(cancelled, { timeout: run.timeout / 10 })
  }
  return exchange
}

/** Calls each tool once, without payment. */
export async function callTools(run: Run, opened: OpenedSession, chosen: ChosenTool[]): Promise<ToolCalls> {
  const { facts } = opened
  const samples = new Map<string, Sample>()
  const results: (ToolCall | ToolNote)[] = []
  const finished = new Set<string>()
  let challenge: Exchange | undefined

  async function call({ name, tool }: ChosenTool): Promise<ToolCall | ToolNote> {
    const reason = run.stopReason()
    if (reason) return skippedTool(name, reason, [tool])
    const args = harmlessArguments(tool.inputSchema)
    const headers = facts.era === 'modern' ? parameterHeaders(tool.inputSchema, args) : {}
    const exchange = await requestOrCancel(run, opened, 'tools/call', { name, arguments: args }, headers)
    if (!exchange.sent) return skippedTool(name, describeOutcome(exchange), [tool])
    if (exchange.failure?.kind !== 'stopped' && statusOf(exchange) !== 429) finished.add(name)
    if (statusOf(exchange) === 401) challenge ??= exchange
    samples.set(name, { kind: 'tool', name, listed: tool, exchange })
    return { toolName: name, tool, outcome: outcomeOf(exchange) }
  }

  // Only a few calls queue at a time, so that the compliance requests beside them get their turns.
  const queue = chosen.entries()
  const worker = async (): Promise<void> => {
    for (const [index, tool] of queue) results[index] = await call(tool)
  }
  await Promise.all(Array.from({ length: Math.min(run.concurrency, chosen.length) }, worker))
  return {
    calls: results.filter((result) => 'outcome' in result),
    samples: chosen.flatMap(({ name }) => samples.get(name) ?? []),
    unsent: results.filter((result) => 'reason' in result),
    unfinished: chosen.map(({ name }) => name).filter((name) => !finished.has(name)),
    challenge,
  }
}
