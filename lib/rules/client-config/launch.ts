import { toPointer } from '../../base/json/path.ts'
import type { Hit, Problem, Rule } from '../../model/rule.ts'
import { checkProgram, joinedArguments, RUNNER } from './command-line.ts'
import { dockerFault } from './docker.ts'
import { capitalised, type ServerEntry, type Text } from './entry.ts'
import { runsShell } from './references.ts'
import { RULES } from './rules.ts'

// What keeps a local server from starting. No message repeats an argument, since any of them may be a password.

const VALUE_SETTINGS = new Set(['env', 'environment', 'headers', 'http_headers'])
const DASH = /^-?[‐‑‒–—−]{1,2}-?[A-Za-z]/
const CURLY_QUOTED = /^(?:[\w-]{1,64}=)?(?:[“”„][^“”„]*[“”]?|‘[^‘’]*’)$|^[^“”„]*(?:[“”]|”, *“[^“”„]*)$/
const WINDOWS_VARIABLE = /%(?:[A-Za-z_]{3,40}%[\\/]|(?:(?:LOCAL)?APPDATA|USERPROFILE|USERNAME|PATH|TEMP)%)/i
const HOME = /^(?:--[\w-]{1,64}=)?~(?:[\\/]|$)/
const PLACEHOLDERS = [
  /(?:^|[\\/=])(?:(?:absolute|full|your)[\\/_-])?path[\\/_-]to[\\/_-]|^[\\/]?(?:absolute|your)[\\/_-]path\b/i,
  /[\\/](?:Users|home)[\\/](?:username|your[_-]?(?:user)?(?:name)?)(?:[\\/]|$)/i,
  /(?:^|[\\/=:]|Bearer )<[A-Za-z][\w -]{1,60}>(?:$|[\\/@:])/,
  /(?:^|[\\/= ])(?:your[_-][\w-]{0,40}(?:key|token|secret|password|id|here|path|url)|[\w-]{1,40}_HERE|REPLACE_?ME)$/i,
]
const INTERPRETER = /^(?:node|python[\d.]*|py|deno|bun|java|dotnet|uv)$/
const SCRIPT = /\.(?:[cm]?[jt]s|py|jar|dll)$/
const FOLDER_FLAG = /^--(?:directory|project|prefix|cwd)(?:=|$)/
const MOUNT_FLAG = /^(?:-v|--volume|--env-file)$/
const ROOTED = /^(?:[\\/~$%{<@-]|[A-Za-z][\w+]*:)/

interface Launch {
  entry: ServerEntry
  program?: Text
  args: Text[]
  /** The program's name, if it is a well-known runner. */
  runner?: string
  /** A shell or ssh reads the arguments again, by its own rules. */
  isInShell: boolean
}

function launchOf(entry: ServerEntry, texts: readonly Text[]): Launch {
  const [program, ...rest] = texts.filter(({ setting }) => setting === 'command')
  const args = [...rest, ...texts.filter(({ setting, path }) => setting === 'args' && typeof path.at(-1) === 'number')]
  const runner = RUNNER.exec(program?.value ?? '')?.[1]?.toLowerCase()
  const isInShell = runsShell(entry) || /(?:^|[\\/])ssh(?:\.exe)?$/.test(program?.value ?? '')
  return { entry, program, args, runner, isInShell }
}

/** An argument's fault belongs to the list as a whole, so the pointer names that. The line and column are the argument's. */
function problemIn({ path }: Text, rule: Rule, hit: Omit<Hit, 'path'>): Problem {
  return { rule, path, ...(typeof path.at(-1) === 'number' && { pointer: toPointer(path.slice(0, -1)) }), ...hit }
}

/** The arguments that the runner itself opens, which no server gets a chance to interpret. */
function runnersPaths({ args, runner = '' }: Launch): Set<Text> {
  const script = INTERPRETER.test(runner) ? args.find(({ value }) => SCRIPT.test(value)) : undefined
  const isContainer = runner === 'docker' || runner === 'podman'
  const isOwn = (text: Text): boolean =>
    isContainer ? MOUNT_FLAG.test(text.name) : runner === 'uv' && FOLDER_FLAG.test(text.name || text.value)
  return new Set(args.filter((text) => text === script || isOwn(text)))
}

function typingFault(text: Text, isWord: boolean): Problem | undefined {
  const { value } = text
  if (isWord && DASH.test(value)) {
    const message =
      'This flag starts with an en dash or the like, as word processors write, so the program takes it for no flag.'
    return problemIn(text, RULES.typography, { message, fix: 'Type it again with one or two plain hyphens.' })
  }
  if (CURLY_QUOTED.test(value)) {
    const message = 'A curly quote stands inside this string, so it is passed on as part of the value.'
    return problemIn(text, RULES.typography, {
      message,
      fix: 'Remove the curly quotes. A value needs none of its own.',
    })
  }
  if (!PLACEHOLDERS.some((pattern) => pattern.test(value))) return undefined
  const message = "This looks like a manual's placeholder that was never filled in."
  // A shared config leaves its keys for each user to fill in, and the server still starts.
  return problemIn(text, RULES.placeholder, { message, ...(VALUE_SETTINGS.has(text.setting) && { severity: 'info' }) })
}

function expansionFault(text: Text, { entry, isInShell }: Launch, isOpened: boolean): Problem | undefined {
  const { format } = entry
  if (isInShell && text.setting !== 'cwd' && !isOpened) return undefined
  const who = format.host ? `${format.label} is not known to` : 'Most hosts do not'
  if (WINDOWS_VARIABLE.test(text.value)) {
    const message = `${who} expand a %NAME% variable, so that text is passed on as it is.`
    return problemIn(text, RULES.unexpandedPath, { message })
  }
  if (!HOME.test(text.value) || format.mayExpandHome) return undefined
  if (isOpened) return problemIn(text, RULES.unexpandedPath, { message: `${who} expand "~", so this names no file.` })
  const message = `${who} expand "~", so this works only if the server does so itself.`
  return problemIn(text, RULES.unexpandedPath, { message, severity: 'info' })
}

function* checkRelativePaths(launch: Launch, opened: ReadonlySet<Text>): Iterable<Problem> {
  const { entry, program, args, runner, isInShell } = launch
  const { format, settings } = entry
  if (!format.hasNoProject || (settings.cwd && 'cwd' in format.keys.local) || !program) return
  const isRelative = (text: Text): boolean => {
    const value = text.value.replace(/^--[\w-]+=/, '')
    if (!value || ROOTED.test(value) || /\s/.test(value)) return false
    if (text === program) return /[\\/]/.test(value)
    // In a container, only what is mounted comes from this machine, and a bare name there is a volume.
    if (runner === 'docker' || runner === 'podman') return opened.has(text) && value.startsWith('.')
    return !isInShell && (opened.has(text) || /^\.{1,2}(?:[\\/]|$)/.test(value))
  }
  // After a flag that names a folder, paths may start from there.
  const folder = args.findIndex(({ value }) => FOLDER_FLAG.test(value))
  const judged = folder === -1 ? args : args.slice(folder, folder + (args[folder]?.value.includes('=') ? 1 : 2))
  const message = `${capitalised(format)} does not start a server in your project's folder, so this relative path leads elsewhere.`
  for (const text of [program, ...judged]) if (isRelative(text)) yield problemIn(text, RULES.relativePath, { message })
}

export function* checkLaunch(entry: ServerEntry, texts: readonly Text[]): Iterable<Problem> {
  const launch = launchOf(entry, texts)
  const { program, args, runner, isInShell } = launch
  const words = program ? [program, ...args] : args
  const isWord = new Set(words)
  const opened = runnersPaths(launch)
  const reported = new Set<unknown>()
  if (program) yield* checkProgram(program, entry)
  for (const text of texts) {
    if (!isWord.has(text) && text.setting !== 'cwd' && !VALUE_SETTINGS.has(text.setting)) continue
    const isOpened = text === program || text.setting === 'cwd' || (opened.has(text) && !isInShell)
    const fault = typingFault(text, isWord.has(text)) ?? expansionFault(text, launch, isOpened)
    if (!fault) continue
    reported.add(fault.path)
    yield fault
  }
  for (const problem of checkRelativePaths(launch, opened)) if (!reported.has(problem.path)) yield problem
  for (const [text, repair] of isInShell ? [] : joinedArguments(args, runner)) {
    const message = 'This string holds several arguments. No shell splits it, so the program gets them as one.'
    yield problemIn(text, RULES.joinedArguments, { message, repair })
  }
  const docker = dockerFault(words, isInShell)
  if (docker) {
    const { word, ...hit } = docker
    yield problemIn(word, RULES.dockerStdio, hit)
  }
}
