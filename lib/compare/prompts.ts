import { groupByKey } from '../base/collections.ts'
import { toLocation } from '../base/json/path.ts'
import type { JsonObject } from '../base/json/value.ts'
import { quote } from '../base/text.ts'
import { compareTexts, type Draft } from './change.ts'
import type { ChangeKind } from './kinds.ts'
import type { ListJudge } from './lists.ts'
import { compareDescriptions, compareMetadata } from './metadata.ts'
import { INPUT } from './schema/changes.ts'
import { sortedUnion } from './values.ts'

function compareArgument(name: string, before: JsonObject | undefined, after: JsonObject | undefined): Draft[] {
  const path = toLocation(['arguments', name])
  const what = `argument ${quote(name)}`
  const values = { path, before, after }
  const draft = ([kind, verb]: readonly [ChangeKind, string]): Draft => ({ kind, ...values, text: `${what} ${verb}` })
  const isRequired = after?.required === true
  if (!after) return [draft(INPUT.effects.removed)]
  if (!before) return [draft(INPUT.effects[isRequired ? 'added-required' : 'added'])]
  return [
    ...((before.required === true) === isRequired ? [] : [draft(INPUT.effects[isRequired ? 'required' : 'optional'])]),
    ...(['description', 'title'] as const).flatMap((key) =>
      compareTexts(`${key}-changed`, `${path}.${key}`, `the ${key} of ${what}`, before[key], after[key]),
    ),
  ]
}

export const PROMPTS: ListJudge = {
  subjectType: 'prompt',
  removed: 'prompt-removed',
  added: () => ({ kind: 'prompt-added', text: 'it was added' }),
  modified(before, after) {
    const [was, is] = [groupByKey(before.arguments, 'name'), groupByKey(after.arguments, 'name')]
    const names = sortedUnion(was.keys(), is.keys())
    return [
      ...compareDescriptions(before, after),
      ...names.flatMap((name) => compareArgument(name, was.get(name)?.at(-1), is.get(name)?.at(-1))),
      ...compareMetadata([], before, after, ['name', 'title', 'description', 'arguments']),
    ]
  },
}
