import type { Finding } from '../../model/finding.ts'
import type { GrantFailure } from '../../model/grant.ts'
import { type Problem, problemAt, type Rule } from '../../model/rule.ts'
import { OAUTH } from './rules.ts'

const RULES: Record<GrantFailure['kind'], Rule> = {
  'other-issuer': OAUTH.otherIssuer,
  refused: OAUTH.grantRefused,
  unavailable: OAUTH.noToken,
}

/** A grant that gave no token. It is no error, since it says that we could not look, not that the server is broken. */
export function grantProblem({ kind, message, fix }: GrantFailure): Problem {
  return problemAt(RULES[kind], 'oauth', message, fix ? { fix } : {})
}

export function isAboutGrant({ code }: Finding): boolean {
  return Object.values(RULES).some((rule) => rule.code === code)
}
