import type { EraEvidence } from '../../model/evidence.ts'
import type { Exchange } from '../../model/exchange.ts'
import { asciiJson, shellQuote } from './curl.ts'

/** Stands for the command where there is nothing to repeat, so that a sound server's report holds no local path. */
export const ANY_COMMAND = '$MCP_SERVER_COMMAND'

/**
 * A line for a POSIX shell that starts a stdio server, shakes hands where the era needs that, and repeats an exchange.
 * The pauses keep the server's input open until it has answered.
 */
export function shellLine(
  exchange: Exchange,
  era: EraEvidence | undefined,
  command: string,
  scrub: (text: string) => string,
): string {
  const isOpening = ['initialize', 'server/discover'].includes(exchange.rpc?.method ?? '')
  const before = era?.era === 'legacy' && !isOpening ? [[era.handshake], [era.initialized]] : [[]]
  const steps = before.map((step, index) => (index === before.length - 1 ? [...new Set([...step, exchange])] : step))
  const writes = steps.map((step) => {
    const lines = step.flatMap((sent) => (sent?.lines ? [shellQuote(asciiJson(scrub(sent.lines.written)))] : []))
    return `printf '%s\\n' ${lines.join(' ')}; sleep 2;`
  })
  return `{ ${writes.join(' ')} } | ${command}`
}
