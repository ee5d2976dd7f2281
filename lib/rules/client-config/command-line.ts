import { dig } from '../../base/json/value.ts'
import { secretsIn } from '../../base/secret-spans.ts'
import type { Repair } from '../../model/repair.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised, type ServerEntry, type Text } from './entry.ts'
import { RULES } from './rules.ts'

// A host hands the command and each argument to the system as they are, so several words in one string stay one word.

const RUNNERS =
  'npx|node|uvx?|python[\\d.]{0,4}|py|pipx|docker|podman|deno|bunx?|pnpm|npm|yarn|java|dotnet|cargo|go|cmd'
export const RUNNER = new RegExp(`(?:^|[\\\\/])(${RUNNERS})(?:\\.exe|\\.cmd)?$`, 'i')
/** A start of a command that is certainly a whole program: a runner, by name or in its usual folder, or an executable. */
const PROGRAM = new RegExp(
  `^(?:(?:${RUNNERS})|.{0,400}?(?:[\\\\/](?:bin|Scripts|nodejs|shims)[\\\\/](?:${RUNNERS})|\\.(?:exe|cmd|bat|sh)))(?= +\\S)`,
)
/** A word that no path with spaces goes on with: a flag, or the start of another path. */
const FIRST_ARGUMENT = / (?:--?[a-z][\w-]*(?=[ =]|$)|\.{0,2}\/\w|[A-Za-z]:[\\/])/
const PATH_START = /^(?:[~.]{0,2}[\\/]|[A-Za-z]:[\\/])/
const NEEDS_SHELL = /["'`“”‘’|&;<>()*?#\p{Cc}]|\\ |^\w+=|^ | $|\{[^{}]{0,400} /u
/** The flags of runners that take no value, so what follows them is no flag's value. */
const PLAIN_FLAG = /^(?:-y|--yes|-i|--rm|-q|-u)$/
const HARMLESS_WORD = /^(?:-m|-jar|[\w@./\\-]+|[A-Za-z]:[\w./\\-]+)$/

/** A line from a web page may have no-break spaces, which look like plain ones. */
function withPlainSpaces(value: string): string {
  return value.replace(/\p{Zs}/gu, ' ')
}

function wordsOf(value: string): string[] {
  return value.split(/ +/)
}

/** Whether cutting at each space gives what the writer meant. A path may go on after a space, and a shell would do more. */
function splitsOneWay(value: string, firstWords: number): boolean {
  const mayGoOn = (word: string, next?: string): boolean =>
    /[\\/]/.test(word) &&
    !/^@|:\/\/|\.\w{1,4}$/.test(word) &&
    next !== undefined &&
    !next.startsWith('-') &&
    !PATH_START.test(next)
  const words = wordsOf(value).slice(firstWords)
  if (NEEDS_SHELL.test(value.replace(' (x86)', '')) || secretsIn(value).length > 0) return false
  return !words.some((word, index) => mayGoOn(word, words[index + 1]))
}

/** Words that an edit may repeat: none is the value of a flag, which could be a password. */
function areHarmless(words: readonly string[]): boolean {
  const takesValue = (word: string): boolean => word.startsWith('-') && !/^(?:-y|--yes|-i|--rm|-m|-jar)$/.test(word)
  const operands = words.filter((word) => !word.startsWith('-') && word !== 'run')
  return operands.length <= 1 && words.every((word) => HARMLESS_WORD.test(word) && !takesValue(word))
}

/** Whether a command is a program with arguments, and if it is certain, how many of its words the program takes. */
function readCommand(value: string): { programWords?: number } | undefined {
  if (!value.includes(' ')) return undefined
  const program = PROGRAM.exec(value)?.[0]
  const argument = value.search(FIRST_ARGUMENT)
  if (program && (argument === -1 || argument >= program.length)) return { programWords: wordsOf(program).length }
  if (argument === -1) return undefined
  const before = wordsOf(value.slice(0, argument).trimEnd())
  return before.length === 1 || !/[\\/]/.test(before.join('')) ? { programWords: 1 } : {}
}

/** The repair for opencode's `command`, when it is a string in place of an array. */
export function repairOfCommandString(written: string): Repair | undefined {
  const value = withPlainSpaces(written)
  const firstWords = value.includes(' ') ? readCommand(value)?.programWords : 1
  return value && firstWords && splitsOneWay(value, firstWords) ? { kind: 'split', firstWords } : undefined
}

function repairOfCommand({ value, path }: Text, { settings }: ServerEntry, firstWords?: number): Repair | undefined {
  if (!firstWords || !splitsOneWay(value, firstWords)) return undefined
  if (typeof path.at(-1) === 'number') return { kind: 'split', firstWords }
  const holder = path.at(-1) === 'path' ? settings.command : settings
  const moved = wordsOf(value).slice(firstWords)
  const args = dig(holder, 'args')
  // The writer may have given the arguments twice, or under a wrong key that is yet to be renamed.
  const isUnclear = Array.isArray(args)
    ? !areHarmless(moved) || moved.some((word) => args.includes(word))
    : Object.values(holder ?? {}).some((other) => Array.isArray(other) && other === dig(holder, 'arguments'))
  return isUnclear ? undefined : { kind: 'move-arguments', firstWords }
}

export function* checkProgram(written: Text, entry: ServerEntry): Iterable<Problem> {
  const program = { ...written, value: withPlainSpaces(written.value) }
  const { value, path } = program
  const { format } = entry
  // Cursor splits a command at its spaces. opencode's command as a string has a finding of its own.
  if (format.host === 'cursor' || (format.host === 'opencode' && path.at(-1) !== 0)) return
  const command = readCommand(value)
  if (!command) return
  const who = format.host ? capitalised(format) : 'Every host but Cursor'
  const message = `${who} looks for a program whose name is this whole line, spaces included.`
  const rule = format.host && PATH_START.test(value) ? RULES.pathWithArguments : RULES.commandLine
  yield { rule, path, message, repair: repairOfCommand(program, entry, command.programWords) }
}

/** The value of a flag may hold spaces on purpose, such as a command for a bridge to run. */
export function joinedArguments(args: readonly Text[], runner: string | undefined): Map<Text, Repair | undefined> {
  const joined = new Map<Text, Repair | undefined>()
  let isFirstOperand = runner !== undefined
  for (const [index, text] of args.entries()) {
    const value = withPlainSpaces(text.value)
    const before = args[index - 1]?.value ?? ''
    const isValue = before.startsWith('-') && !before.includes('=') && !PLAIN_FLAG.test(before) && !/\s/.test(before)
    const startsWithFlag = /^--?[A-Za-z][\w-]* +\S/.test(value)
    const isLine =
      isFirstOperand && /^(?:run +\S|[\w@][\w@./:-]* +(?:--?[a-z]|\/\w)|\S+\.(?:[cm]?[jt]s|py) +\S)/.test(value)
    if (!isValue && (startsWithFlag || isLine) && !/[\r\n]/.test(value)) {
      // In `--name My Books`, the value may be one word or two.
      const [first = '', ...rest] = wordsOf(value)
      const isClear = isLine || (isFirstOperand && PLAIN_FLAG.test(first)) || rest.length === 1
      joined.set(text, isClear && splitsOneWay(value, 0) ? { kind: 'split', firstWords: 1 } : undefined)
    }
    isFirstOperand &&= PLAIN_FLAG.test(value)
  }
  return joined
}
