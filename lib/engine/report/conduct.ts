import type { Evidence } from '../../model/evidence.ts'
import { LATEST_LEGACY } from '../../model/revisions.ts'
import { severityOf } from '../../model/rule.ts'
import type { Ruling } from '../../rules/compliance/judge.ts'
import { conductProblems } from '../../rules/stdio/conduct.ts'

const SECTION = { legacy: 'basic/transports#stdio', modern: 'basic/transports/stdio' }

/** The faults of a stdio server's process as rulings, for a compliance check, which has no findings of its own. */
export function conductRulings({ conduct, contact, eras }: Evidence): Ruling[] {
  const era = eras.at(-1)
  return (conduct ? conductProblems(conduct, contact) : []).map((problem) => {
    const { rule, message, exchange = era?.handshake ?? contact.decisive } = problem
    const probe = { id: rule.code, label: rule.title, rationale: rule.fix, section: SECTION }
    const status = severityOf(problem) === 'error' ? 'fail' : 'warn'
    const isModern = exchange.lines?.written.includes('io.modelcontextprotocol/protocolVersion')
    return {
      probe,
      status,
      message,
      exchange,
      era: isModern ? undefined : era,
      revision: era?.revision ?? LATEST_LEGACY,
    }
  })
}
