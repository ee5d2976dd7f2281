import { isSecretName } from '../../base/secret-names.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, fieldOf, itemsOf, problemAtField, textOf } from './field.ts'
import { RULES } from './rules.ts'

export function argumentsOf(entry: Field): Field[] {
  return ['runtimeArguments', 'packageArguments'].flatMap((key) => itemsOf(fieldOf(entry, key)))
}

export function* checkArgument(argument: Field): Iterable<Problem> {
  const type = fieldOf(argument, 'type').value
  if (type === 'positional' && ['value', 'valueHint'].every((key) => fieldOf(argument, key).value === undefined)) {
    const message = 'A positional argument has neither "value" nor "valueHint", and the registry requires one.'
    yield problemAtField(argument, RULES.schema, message, {
      fix: 'Add a fixed "value", or a "valueHint" that names it.',
    })
  }
  const nameField = fieldOf(argument, 'name')
  const name = textOf(nameField)
  if (type !== 'named' || !name) return
  if (/[ <>$]/.test(name)) {
    const message = `The name ${quote(name)} holds a space, "<", ">" or "$", which the registry refuses.`
    yield problemAtField(nameField, RULES.argumentFormat, message)
  }
  for (const key of ['value', 'default']) {
    const field = fieldOf(argument, key)
    const message = `"${key}" starts with the argument's name, ${quote(name)}, which the registry refuses.`
    if (textOf(field)?.startsWith(name)) yield problemAtField(field, RULES.argumentFormat, message)
  }
}

/** Finds the environment variables or headers of a list that should be marked secret. */
export function* checkSecretFlags(inputs: Field): Iterable<Problem> {
  for (const input of itemsOf(inputs)) {
    const read = (key: string): unknown => fieldOf(input, key).value
    const name = textOf(fieldOf(input, 'name'))
    const typedByUser = (read('format') ?? 'string') === 'string' && !read('choices') && read('value') === undefined
    if (name && isSecretName(name) && typedByUser && !read('isSecret')) {
      const message = `${quote(name)} looks like a credential but is not marked secret, so clients may show it and store it as plain text.`
      yield problemAtField(input, RULES.secretFlag, message)
    }
  }
}
