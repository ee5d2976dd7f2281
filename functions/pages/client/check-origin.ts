import { invertedEffects } from '@codemirror/commands'
import { type Extension, StateEffect, StateField, type Transaction } from '@codemirror/state'

/** The values of the page's fields, by the names of check-choices.ts. */
export type Choices = Record<string, string>

/** What came with the text from an example or a file. It ends when the text is replaced, and Undo brings it back. */
export interface Origin {
  /** These stand in for the user's own choices, which return afterwards. */
  choices: Choices
  isExample?: boolean
  hasBom?: boolean
  /** The editor holds every line end as LF. */
  hasCrlf?: boolean
}

const PASTED: Origin = { choices: {} }

export const setOrigin = StateEffect.define<Origin>()

/** Whether an edit puts another text in the place of this one. A correction does not, nor does a new layout. */
function replacesText({ changes, startState: { doc }, newDoc }: Transaction, { isExample }: Origin): boolean {
  let largest = 0
  changes.iterChangedRanges((from, to, newFrom, newTo) => {
    // A paste beside an example is a new text too. One into a file is a part of that file.
    largest = Math.max(largest, to - from, isExample ? newTo - newFrom : 0)
  })
  if (largest <= doc.length / 2) return false
  return doc.toString().replace(/\s+/g, '') !== newDoc.toString().replace(/\s+/g, '')
}

function originAfter(origin: Origin, transaction: Transaction): Origin {
  const given = transaction.effects.findLast((effect) => effect.is(setOrigin))
  if (given) return given.value
  return origin !== PASTED && replacesText(transaction, origin) ? PASTED : origin
}

export const originField: StateField<Origin> = StateField.define({
  create: () => PASTED,
  update: originAfter,
  toJSON: (origin) => origin,
  fromJSON: (origin) => origin,
})

export const undoableOrigin: Extension = [
  originField,
  invertedEffects.of((transaction) => {
    const before = transaction.startState.field(originField)
    const isSet = transaction.effects.some((effect) => effect.is(setOrigin))
    return isSet || originAfter(before, transaction) !== before ? [setOrigin.of(before)] : []
  }),
]
