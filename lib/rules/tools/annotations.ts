import { dig } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { LATEST_LEGACY, REVISIONS, specUrl } from '../../model/revisions.ts'
import { defineRules } from '../../model/rule.ts'
import { DESTRUCTIVE_VERBS, readVerbOf, wordsOf } from '../../model/tool-verbs.ts'
import type { ToolSubject } from './subject.ts'

const DESTROYS = new Set([...DESTRUCTIVE_VERBS, 'revoke', 'uninstall'])
/** These destroy only as the first word: `drop_table`, but not `drag_and_drop`. */
const DESTROYS_WHEN_FIRST = new Set(['drop', 'truncate', 'cancel', 'reset'])
const MENTIONS_DESTRUCTION = new RegExp([...DESTROYS, ...DESTROYS_WHEN_FIRST].join('|'), 'i')
/** Words beside which the verb is a topic, or tidies up a value that was passed in. */
const HARMLESS = new Set(
  'can is preview simulate dry status background duplicates whitespace text string shadow'.split(' '),
)

/** Far narrower than a verb of change: this one raises a warning, so it errs towards finding none. */
function destructiveVerbOf(name: string): string | undefined {
  if (!MENTIONS_DESTRUCTION.test(name)) return undefined
  const words = wordsOf(name)
  const at = words.findIndex((word, at) => DESTROYS.has(word) || (at === 0 && DESTROYS_WHEN_FIRST.has(word)))
  if (at === -1 || words.some((word) => HARMLESS.has(word))) return undefined
  const isObjectOfReading = words[at - 1] !== 'and' && words.slice(0, at).some(readVerbOf)
  return isObjectOfReading ? undefined : words[at]
}

export const ANNOTATION_RULES = defineRules(
  { family: 'tool', source: specUrl(LATEST_LEGACY, 'schema#toolannotations') },
  {
    destructiveNeedsAnnotation: {
      code: 'tool/destructive-needs-annotation',
      severity: 'warning',
      title: 'A tool that seems to destroy things does not say so',
      fix: 'Set annotations.destructiveHint to true, or to false if nothing is lost.',
      revisions: REVISIONS.filter((revision) => revision >= '2025-03-26'),
      *check({ tool, name }: ToolSubject) {
        if (dig(tool, 'annotations', 'destructiveHint') !== undefined) return
        const verb = name && dig(tool, 'annotations', 'readOnlyHint') !== true && destructiveVerbOf(name)
        if (!verb) return
        const message = `The name says ${quote(verb)}, but there is no destructiveHint, so hosts cannot tell this tool from one that was never annotated.`
        yield { path: ['annotations'], message }
      },
    },
    annotationsConsistency: {
      code: 'tool/annotations-consistency',
      severity: 'info',
      title: 'A read-only tool also looks destructive',
      fix: 'Keep readOnlyHint: true only if the tool changes nothing, and then leave destructiveHint out.',
      *check({ tool, name }: ToolSubject) {
        if (dig(tool, 'annotations', 'readOnlyHint') !== true) return
        const verb = name && destructiveVerbOf(name)
        if (dig(tool, 'annotations', 'destructiveHint') === true) {
          const message = 'readOnlyHint and destructiveHint are both true. Hosts that read the first ignore the second.'
          yield { path: ['annotations', 'destructiveHint'], message }
        } else if (verb) {
          const message = `The name says ${quote(verb)}, but readOnlyHint is true, so hosts may run the tool without asking.`
          yield { path: ['annotations', 'readOnlyHint'], message }
        }
      },
    },
  },
)
