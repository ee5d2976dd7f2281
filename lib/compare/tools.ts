import { dig, type JsonObject, objectOf } from '../base/json/value.ts'
import { DESTRUCTIVE_VERBS, readVerbOf, wordsOf } from '../model/tool-verbs.ts'
import { compareTexts, type Draft, valueDraft } from './change.ts'
import type { Comparability } from './comparability.ts'
import type { ChangeKind } from './kinds.ts'
import type { ListJudge } from './lists.ts'
import { compareDescriptions, compareMetadata } from './metadata.ts'
import { knowsPrice } from './payments.ts'
import { compareInputSchemas, compareOutputSchemas } from './schema/changes.ts'

/** The value of each hint that promises something. An absent hint promises nothing. */
const PROMISES = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false }
type Hint = keyof typeof PROMISES

const HINTS = Object.keys(PROMISES) as Hint[]
const JUDGED_ANNOTATIONS = [...HINTS, 'title']
const JUDGED_FIELDS = ['name', 'title', 'description', 'inputSchema', 'outputSchema', 'annotations', 'execution']

function hintKind(hint: Hint, before: JsonObject, after: JsonObject): ChangeKind {
  const isWithdrawn = before[hint] === PROMISES[hint]
  if (hint === 'readOnlyHint') return isWithdrawn ? 'tool-no-longer-read-only' : 'hint-changed'
  if (hint === 'destructiveHint' && after[hint] === true) return 'hint-weakened'
  // The specification gives these two no meaning on a read-only tool.
  const isMoot = hint !== 'openWorldHint' && after.readOnlyHint === true
  return isWithdrawn && !isMoot ? 'hint-weakened' : 'hint-changed'
}

function compareHints(before: JsonObject, after: JsonObject): Draft[] {
  const valueIn = (hints: JsonObject, hint: Hint): unknown => (typeof hints[hint] === 'boolean' ? hints[hint] : null)
  return HINTS.filter((hint) => valueIn(before, hint) !== valueIn(after, hint)).map((hint) => {
    const kind = hintKind(hint, before, after)
    const what = kind === 'tool-no-longer-read-only' ? `it is no longer read-only: ${hint}` : hint
    return valueDraft(kind, `annotations.${hint}`, what, before[hint], after[hint])
  })
}

/** `optional` allows both ways to call a tool, and each other value allows one. */
function compareTaskSupport(before: JsonObject, after: JsonObject): Draft[] {
  const supportOf = (tool: JsonObject): string =>
    ['optional', 'required'].find((value) => value === dig(tool, 'execution', 'taskSupport')) ?? 'forbidden'
  const [was, is] = [supportOf(before), supportOf(after)]
  if (was === is) return []
  const kind = is === 'optional' ? 'task-support-widened' : 'task-support-narrowed'
  return [valueDraft(kind, 'execution.taskSupport', 'calling it as a task', was, is)]
}

function compareTools(before: JsonObject, after: JsonObject, comparability: Comparability): Draft[] {
  const [was, is] = [objectOf(before.annotations), objectOf(after.annotations)]
  const name = before.name as string
  const isCharged = [comparability.before, comparability.after].some(({ paymentRequests }) => paymentRequests.has(name))
  const isPaid = isCharged && knowsPrice(comparability, name)
  return [
    ...compareDescriptions(before, after),
    ...compareInputSchemas(before.inputSchema, after.inputSchema),
    ...compareOutputSchemas(before.outputSchema, after.outputSchema),
    ...compareHints(was, is),
    ...compareTexts('title-changed', 'annotations.title', 'the title in its annotations', was.title, is.title),
    ...(comparability.sameEra ? compareTaskSupport(before, after) : []),
    ...compareMetadata(['annotations'], was, is, JUDGED_ANNOTATIONS, isPaid),
    ...compareMetadata([], before, after, JUDGED_FIELDS, isPaid),
  ]
}

/** The verbs that make a tool count as destructive, whatever its hints say. */
const DESTROYS = new Set([...DESTRUCTIVE_VERBS, 'drop', 'rm', 'truncate'])

/** MCP takes a tool to be destructive unless its hints say otherwise. Most have none, and then the name decides. */
function mayBeDestructive(tool: JsonObject): boolean {
  const { readOnlyHint, destructiveHint } = objectOf(tool.annotations)
  const name = tool.name as string
  if (destructiveHint === true || wordsOf(name).some((word) => DESTROYS.has(word))) return true
  if (readOnlyHint === true || destructiveHint === false) return false
  return readOnlyHint === false || readVerbOf(name) === undefined
}

export const TOOLS: ListJudge = {
  subjectType: 'tool',
  removed: 'tool-removed',
  added: (tool) =>
    mayBeDestructive(tool)
      ? { kind: 'destructive-tool-added', text: 'it was added, and by its name or hints it may be destructive' }
      : { kind: 'tool-added', text: 'it was added' },
  modified: compareTools,
}
