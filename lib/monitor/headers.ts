import { MASK } from '../base/mask.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { refuse } from '../model/parse-input.ts'

/** The headers to store, sorted and with names in lower case. A value that is still masked, as we showed it, stands for the stored one. */
export function headersToStore(
  given: Record<string, string>,
  stored: Record<string, string>,
  location: string,
): Record<string, string> {
  const entries = Object.entries(given).map(([spelling, value]): [string, string] => {
    const name = spelling.toLowerCase()
    if (value !== MASK) return [name, value.trim()]
    if (Object.hasOwn(stored, name)) return [name, stored[name] as string]
    return refuse(ARGUMENT_RULES.invalid, location, `The value of ${name} is masked. Give its real value.`)
  })
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)))
}
