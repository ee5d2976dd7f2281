import { listSome, plural, quote, thousands, visible } from '../../base/text.ts'
import type { Access } from '../../model/access.ts'
import type { Conduct, ProcessRecord } from '../../model/conduct.ts'
import type { Contact } from '../../model/evidence.ts'
import { describeOutcome, type Exchange } from '../../model/exchange.ts'
import { type Problem, problemAt, type Rule } from '../../model/rule.ts'
import { describeRequest } from '../connection/incidents.ts'
import { CONNECTION } from '../connection/rules.ts'
import { STDIO } from './rules.ts'

const STDERR_LINES = 5

/** A problem of the process, with the exchange that shows it. Without one, the handshake does. */
export interface ConductProblem extends Problem {
  exchange?: Exchange
}

function problem(rule: Rule, message: string, exchange?: Exchange): ConductProblem {
  return { ...problemAt(rule, 'process', message), exchange }
}

function stderrOf({ stderr }: ProcessRecord): string {
  // A stack's frames would crowd out the line that names the error.
  const lines = stderr.filter((line) => !/^\s+at /.test(line)).slice(-STDERR_LINES)
  return lines.length > 0 ? ` Its stderr ends: ${lines.map((line) => visible(line.trim())).join(' | ')}` : ''
}

function* processProblems(record: ProcessRecord): Generator<ConductProblem> {
  const { stray, unasked, badBytes, exit, outlivedMs } = record
  if (stray) {
    const when = stray.atExit ? ' as it ended' : ''
    const first = stray.samples[0] === undefined ? '' : ` The first is ${quote(stray.samples[0], 160)}.`
    const message = `The server wrote ${plural(stray.count, 'line')} of other text to stdout${when}. Clients read each line as a message, and some disconnect.${first}`
    yield { ...problem(STDIO.strayOutput, message), ...(stray.atExit && { severity: 'warning' }) }
  }
  if (unasked) {
    const { id, notification } = unasked
    const response = `a response with ${id === undefined ? 'no id' : `id ${quote(id)}`}`
    const what = notification
      ? `answered the notification ${notification.rpc?.method} with ${response}`
      : `wrote ${response}, which no request was waiting for`
    const message = `The server ${what}. Clients report that as an error, and some disconnect.`
    yield problem(STDIO.unaskedReply, message, notification)
  }
  if (badBytes) {
    const { exchange } = badBytes
    const where = exchange ? `The reply to ${exchange.rpc?.method}` : 'A line on stdout'
    const message = `${where} holds bytes that are not UTF-8, so clients garble the text or disconnect.`
    yield problem(STDIO.notUtf8, message, exchange)
  }
  if (exit) {
    const requests = listSome([...new Set(exit.unanswered.map(describeRequest))])
    const message = `The server ${exit.how} before it answered ${requests}, so a client loses all of its tools.${stderrOf(record)}`
    yield problem(STDIO.exited, message, exit.unanswered[0])
  }
  if (outlivedMs !== undefined) {
    const message = `The server did not exit within ${thousands(outlivedMs)} ms of the end of its input (stdin), so it is left running when a host quits or crashes.`
    yield problem(STDIO.outlivesInput, message)
  }
}

/** What the processes of a stdio server did wrong, once for each rule. */
export function conductProblems({ processes, afterDiscover }: Conduct, { discover }: Contact): ConductProblem[] {
  const problems = processes.flatMap((record) => [...processProblems(record)])
  if (afterDiscover) {
    const what = afterDiscover === 'exited' ? 'exits' : 'stops answering'
    const message = `The server ${what} when server/discover comes before initialize, so clients of 2026-07-28 that fall back on the same process cannot connect.`
    problems.push(problem(STDIO.discoverFatal, message, discover))
  }
  return problems.filter(({ rule }, index) => problems.findIndex((other) => other.rule === rule) === index)
}

/** What to try when a stdio server gave no answer. */
export function startAdvice({ failure }: Exchange): string | undefined {
  if (failure?.kind === 'timeout')
    return 'Check that it serves stdio rather than HTTP and flushes each line. If it is only slow, raise --timeout.'
  if (failure?.kind !== 'network') return undefined
  return 'If it needs environment variables, pass --env NAME=VALUE or --env-file FILE. Placeholders are usually enough to list tools.'
}

/** The problems that say why a server could not be inspected, in the terms of a process instead of a URL. */
export function startProblems(problems: Problem[], conduct: Conduct, { state, exchange }: Access): Problem[] {
  if (!exchange) return problems
  if (state === 'auth-required')
    return [problem(STDIO.needsCredentials, `We could not look inside: ${describeOutcome(exchange)}.`)]
  const last = conduct.processes.at(-1)
  const fix = conduct.startFailure ? 'Correct the command.' : startAdvice(exchange)
  return problems.map((found) =>
    found.rule === CONNECTION.unreachable || found.rule === CONNECTION.handshake
      ? { ...found, message: found.message + (last ? stderrOf(last) : ''), fix: fix ?? found.fix }
      : found,
  )
}
