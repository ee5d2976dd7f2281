import type { ParseFailure } from '../../base/parse/document.ts'
import { isError, type Problem } from '../../model/rule.ts'
import type { ServerEntry } from './entry.ts'
import { ANY_HOST, FORMATS, type Format } from './formats.ts'
import { checkKeys } from './keys.ts'
import { RULES } from './rules.ts'
import { checkTransport } from './transport.ts'

// With no host named, a file is judged by what all hosts agree on. These say where they differ.

const CANDIDATES = Object.values(FORMATS).filter(({ top }) => top === ANY_HOST.top)

function labels(formats: readonly Format[]): string {
  return formats
    .map(({ label }) => label)
    .join(', ')
    .replace(/, (?!.*, )/, ' and ')
}

export function commentProblem({ offset }: ParseFailure): Problem {
  const refusing = labels(CANDIDATES.filter(({ syntax }) => !syntax.comments))
  const allowing = labels(CANDIDATES.filter(({ syntax }) => syntax.comments))
  const message = `This is a comment, and ${refusing} take plain JSON, so they may load none of the servers. ${allowing} allows it.`
  return { rule: RULES.someHosts, path: [], offset, message, fix: 'Remove the comments, or name the host.' }
}

function refusalBy(entry: ServerEntry): Problem | undefined {
  for (const problem of checkTransport(entry)) {
    if (isError(problem) || (problem.rule === RULES.oneTransport && entry.format.host === 'claude-desktop'))
      return problem
  }
  for (const problem of checkKeys(entry)) if (isError(problem)) return problem
  return undefined
}

/** A note, since hardly any remote server can be written so that every host loads it. */
export function* checkForEachHost(entry: ServerEntry): Iterable<Problem> {
  const refusals = CANDIDATES.map((format) => refusalBy({ ...entry, format }))
  const first = refusals.find(Boolean)
  if (!first) return
  const refusing = CANDIDATES.filter((_, index) => refusals[index])
  const message = `${labels(refusing)} would not load this server. ${first.message}`
  const isRefusedByAll = refusing.length === CANDIDATES.length
  yield { rule: RULES.someHosts, path: entry.path, message, ...(!isRefusedByAll && { severity: 'info' }) }
}
