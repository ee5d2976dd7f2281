import { dig, isObject } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { type Draft, textDraft, wentFromTo } from '../change.ts'
import { CHANGE_KINDS, type ChangeKind } from '../kinds.ts'
import type { Effect } from './pair.ts'
import { rewrittenDescription } from './prose.ts'
import { sameSchema } from './spelling.ts'
import { editsBetween, type LocatedEdit } from './walk.ts'

/** How each effect counts in one direction, and how a message puts it. */
interface Direction {
  root: string
  whole: string
  part: string
  effects: Record<Exclude<Effect, 'note'>, readonly [ChangeKind, string]>
}

const UNCLEAR = 'changed in a way that cannot be classified'

export const INPUT: Direction = {
  root: 'inputSchema',
  whole: 'the input',
  part: 'parameter',
  effects: {
    narrowed: ['input-narrowed', 'accepts less'],
    widened: ['input-widened', 'accepts more'],
    unclassified: ['input-unclassified', UNCLEAR],
    added: ['optional-parameter-added', 'was added, and is optional'],
    'added-required': ['required-parameter-added', 'was added and is required, so calls without it fail'],
    removed: ['parameter-removed', 'was removed, so calls that send it fail or lose its effect'],
    required: ['parameter-now-required', 'is now required, so calls without it fail'],
    optional: ['parameter-now-optional', 'is now optional'],
  },
}

const OUTPUT: Direction = {
  root: 'outputSchema',
  whole: 'the output',
  part: 'output field',
  effects: {
    narrowed: ['output-narrowed', 'can hold less'],
    widened: ['output-widened', 'can hold values that readers do not expect'],
    unclassified: ['output-unclassified', UNCLEAR],
    added: ['output-field-added', 'was added'],
    'added-required': ['output-field-added', 'was added'],
    removed: ['output-field-removed', 'was removed, so code that reads it breaks'],
    required: ['output-field-now-required', 'is now always there'],
    optional: ['output-field-now-optional', 'may now be missing, so code that reads it can break'],
  },
}

/** Arguments are an object, whether or not the schema says so. */
const ARGUMENTS = { type: 'object' }

function nameOf({ whole, part }: Direction, field: string): string {
  return field ? `${part} ${quote(field.replace(/^\./, ''))}` : whole
}

function draftOf(direction: Direction, edit: LocatedEdit): Draft {
  const { effect, at, path, field, before, after } = edit
  const [keyword, name] = at
  const what = nameOf(direction, field)
  if (effect === 'note') {
    const note = `the ${keyword} of ${what}`
    if (keyword === 'description') return textDraft('description-changed', path, note, before, after)
    if (keyword === 'title') return textDraft('title-changed', path, note, before, after)
    const kind = keyword === 'default' ? 'default-changed' : 'schema-annotation-changed'
    return { kind, path, before, after, text: `${note} ${wentFromTo(before, after)}` }
  }
  const [kind, verb] = direction.effects[effect]
  if (effect !== 'narrowed' && effect !== 'widened' && effect !== 'unclassified') {
    return { kind, path, before, after, text: `${nameOf(direction, `${field}.${name}`)} ${verb}` }
  }
  if (field.endsWith('.*') && typeof before === 'boolean' && at.length === 0) {
    const rule = `undeclared properties are now ${after ? 'allowed' : 'ruled out'}`
    return { kind, path, before, after, text: `${nameOf(direction, field.slice(0, -2))} ${verb}: ${rule}` }
  }
  const detail = edit.detail ?? `${keyword} ${wentFromTo(before, after)}`
  return { kind, path, before, after, text: `${what} ${verb}: ${detail}` }
}

function compareIn(direction: Direction, before: unknown, after: unknown, given?: unknown): Draft[] {
  if (sameSchema(before, after)) return []
  const drafts = editsBetween(direction.root, before, after, given).map((edit) => draftOf(direction, edit))
  if (drafts.every(({ kind }) => CHANGE_KINDS[kind] === 'safe')) {
    return drafts.concat(rewrittenDescription(direction.root, before, after) ?? [])
  }
  // A type or an enum that both lost and gained is one change, and the loss is what counts.
  const harmed = new Set(drafts.filter(({ kind }) => CHANGE_KINDS[kind] === 'breaking').map(({ path }) => path))
  return drafts.filter(({ kind, path }) => CHANGE_KINDS[kind] !== 'safe' || !harmed.has(path))
}

/** Narrowing an input breaks callers. */
export function compareInputSchemas(before: unknown, after: unknown): Draft[] {
  const saysSo = dig(before, 'type') === ARGUMENTS.type && dig(after, 'type') === ARGUMENTS.type
  return compareIn(INPUT, before ?? true, after ?? true, saysSo ? undefined : ARGUMENTS)
}

/** Widening an output breaks readers. */
export function compareOutputSchemas(before: unknown, after: unknown): Draft[] {
  if (isObject(before) === isObject(after)) return compareIn(OUTPUT, before ?? true, after ?? true)
  const values = { path: OUTPUT.root, before, after }
  if (isObject(after)) return [{ kind: 'output-schema-added', ...values, text: 'it has an output schema now' }]
  const text = 'its output schema was removed, so structured output is no longer promised'
  return [{ kind: 'output-schema-removed', ...values, text }]
}
