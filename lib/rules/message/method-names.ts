import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import { MODERN, REVISIONS, type Revision } from '../../model/revisions.ts'
import type { Problem } from '../../model/rule.ts'
import { METHODS, methodIn } from './protocol/methods.ts'
import { NOTICE, REVISION } from './rules.ts'

/** Methods that left the core protocol in 2026-07-28 and live on in its tasks extension. */
const TASKS_EXTENSION = ['tasks/get', 'tasks/cancel']

/** A method's name without its case, separators, plurals and `notifications/` prefix. */
function stem(name: string): string {
  return name.toLowerCase().replace(/^notifications?\/|s(?![a-z])|[^a-z]/g, '')
}

function unknownMethod(name: string, revision: Revision): Omit<Problem, 'path'> {
  const known = [...METHODS.keys()].filter((method) => methodIn(method, revision))
  const meant = likelyMeant(name, known, stem)
  return {
    rule: NOTICE.scope,
    message: `${quote(name)} is no method of MCP ${revision}, so only the envelope was checked.`,
    fix: meant ? `Did you mean ${quote(meant)}?` : 'Check its spelling, unless an extension defines it.',
  }
}

/** The remark on a method's name, unless it is an ordinary method of the revision. */
export function remarkOnMethod(name: string, revision: Revision): Omit<Problem, 'path'> | undefined {
  const method = methodIn(name, revision)
  if (method) {
    if (!method.isInput || revision < MODERN) return undefined
    return {
      rule: REVISION.method,
      message: `${quote(name)} is a request of its own only up to 2025-11-25, so a ${revision} peer does not expect this message.`,
      fix: 'Ask in the `inputRequests` of an "input_required" result, and answer in the `inputResponses` of the retry.',
    }
  }
  const others = REVISIONS.filter((other) => methodIn(name, other)).join(', ')
  if (!others) return unknownMethod(name, revision)
  const origin = `${quote(name)} is a method of another revision (${others}), not of ${revision}`
  if (revision >= MODERN && TASKS_EXTENSION.includes(name)) {
    const message = `${origin}, which leaves it to the tasks extension. Only the envelope was checked.`
    return { rule: REVISION.method, severity: 'info', message }
  }
  return { rule: REVISION.method, message: `${origin}, so a peer may not know it. Only the envelope was checked.` }
}
