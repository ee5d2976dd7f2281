import type { LintArguments } from '../../../lib/engine/lint/types.ts'
import type { Example } from '../check-examples.ts'
import type { Choices } from './check-origin.ts'
import { byId, chosenTargets, inputValue, targetBoxes } from './dom.ts'

const FIELDS = ['type', 'revision', 'method', 'host', 'mode', 'filename']
const TICKED = 'on'

/** Each target is a choice of its own, so that ticking one does not adopt those of an example. */
function targetChoice(target: string): string {
  return `target:${target}`
}

export function choiceOf({ type, id, value, checked }: HTMLInputElement): [name: string, value: string] {
  return type === 'checkbox' ? [targetChoice(value), checked ? TICKED : ''] : [id, value]
}

/** An example sets every field, since any other value could hide its mistake. */
export function choicesOfExample({ method = '', host, targets = [] }: Example): Choices {
  return {
    ...Object.fromEntries(FIELDS.map((id) => [id, ''])),
    ...Object.fromEntries(targets.map((target) => [targetChoice(target), TICKED])),
    method,
    host: host ?? '',
  }
}

export function showChoices(choices: Choices): void {
  for (const id of FIELDS) byId<HTMLInputElement>(id).value = choices[id] ?? ''
  for (const box of targetBoxes()) box.checked = choices[targetChoice(box.value)] === TICKED
}

export function chosenArguments(): Omit<LintArguments, 'text'> {
  const [type, protocolVersion, method, host, mode, filename] = FIELDS.map((id) => inputValue(id) || undefined)
  return { type, protocolVersion, method, host, mode, filename, targets: chosenTargets() } as LintArguments
}
