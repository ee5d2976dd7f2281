import { type Command, InvalidArgumentError, Option } from 'commander'
import { likelyMeant } from '../lib/base/spelling.ts'
import { anyOfPattern, quote } from '../lib/base/text.ts'
import { IMPACTS, type Impact } from '../lib/compare/kinds.ts'
import { type IgnoreRule, isImpact, KIND_NAMES } from '../lib/compare/select.ts'

/** The flags that choose changes. `failOn` is for `isSelected`, and `ignore` for `compareSnapshots`. */
export interface ChangeFlags {
  failOn: string[]
  ignore?: IgnoreRule[]
}

const KINDS = 'payments, or a kind of change such as tool-removed'

function knownName(name: string, names: readonly string[], choices: string): string {
  if (names.includes(name)) return name
  const meant = likelyMeant(name, names)
  throw new InvalidArgumentError(meant ? `Did you mean "${meant}"?` : `${quote(name)} is not ${choices}.`)
}

/** A subject may hold colons and commas, as a URI does, so only a comma before a kind ends it. */
const NEXT_RULE = new RegExp(`,\\s*(?=${anyOfPattern(KIND_NAMES)}(?:[:,]|$))`)

function ignoreRules(text: string, earlier: IgnoreRule[] = []): IgnoreRule[] {
  const rules = text.split(text.includes(':') ? NEXT_RULE : ',').map((rule) => {
    const [name = '', ...rest] = rule.split(':')
    const kind = knownName(name.trim(), KIND_NAMES, KINDS)
    const subject = rest.join(':')
    if (rest.length > 0 && !subject) throw new InvalidArgumentError('Name a subject after the colon, or leave it out.')
    return subject ? { kind, subject } : { kind }
  })
  return [...earlier, ...rules]
}

/** Adds `--fail-on` and `--ignore`. */
export function withChangeFlags(command: Command, defaultImpact: Impact): Command {
  const byDefault = [defaultImpact]
  const failOn = (text: string, earlier: string[]): string[] => {
    const choices = `${IMPACTS.join(', ')}, ${KINDS}`
    const names = text.split(',').map((name) => knownName(name.trim(), [...IMPACTS, ...KIND_NAMES], choices))
    // Repeats of the flag add kinds, but a later impact replaces an earlier one.
    const kept = earlier === byDefault ? [] : earlier.filter((name) => !(isImpact(name) && names.some(isImpact)))
    return [...kept, ...names]
  }
  const help = 'what exits with 1: the least impact (breaking, risky or safe), kinds of change, or payments'
  return command
    .addOption(new Option('--fail-on <a,b>', help).argParser(failOn).default(byDefault, defaultImpact))
    .option('--ignore <kind[:subject]>', 'leave out a kind of change, or payments (repeatable)', ignoreRules)
}
