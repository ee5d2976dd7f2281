import { homedir } from 'node:os'
import { basename, resolve, sep } from 'node:path'
import { MASK } from '../../lib/base/mask.ts'
import { isMaskedName, isSecretName } from '../../lib/base/secret-names.ts'
import { looksRandom, secretsIn } from '../../lib/base/secret-spans.ts'
import { type Credentials, scrub } from '../../lib/client/http/credentials.ts'
import { shellQuote } from '../../lib/engine/report/curl.ts'
import type { Launch } from './launch.ts'

/** Masking a shorter value, such as "1", would garble a message and hide nothing. */
const SHORTEST_MASKED = 4

/** Claude Code itself sets these to folders. Masking one would hide every path below it. */
const HOST_FOLDERS = ['CLAUDE_PROJECT_DIR', 'CLAUDE_PLUGIN_ROOT']

function givenVariables({ env }: Launch): { name: string; value: string }[] {
  return Object.entries(env).flatMap(([name, value]) => (HOST_FOLDERS.includes(name) ? [] : { name, value }))
}

/** The program's name alone, which is no path and no argument. */
export function programOf({ command }: Launch): string {
  const name = basename(command).replace(/\.(exe|cmd|bat)$/i, '')
  return /^[\w.@+-]{1,64}$/.test(name) ? name : 'server'
}

/** The credentials in one argument. `flag` is the argument before it, if that is a flag. */
function secretsInArgument(value: string, flag: string): string[] {
  const found = secretsIn(value, flag).map(({ offset, length }) => value.slice(offset, offset + length))
  const [, name = flag, given = value] = /^(-{0,2}[\w-]+)=(.*)$/s.exec(value) ?? []
  const isKey = looksRandom(given) && /^[\w+=-]*[A-Za-z\d]{16}[\w+=-]*$|^[\da-f-]{36}$/.test(given)
  return isKey || (isSecretName(name) && !given.startsWith('-')) ? [...found, given] : found
}

/** The credentials in the arguments, inside the given variables, and in our own environment. */
function secretsOf({ args, env }: Launch): string[] {
  const inherited = Object.entries(process.env).flatMap(([name, value = '']) => (isSecretName(name) ? [value] : []))
  const inArguments = args.flatMap((value, index) => {
    const before = args[index - 1] ?? ''
    return secretsInArgument(value, /^-[\w-]+$/.test(before) ? before : '')
  })
  return [...inherited, ...inArguments, ...Object.values(env).flatMap((value) => secretsInArgument(value, ''))]
}

function maskerOfValues(secrets: readonly string[]): (text: string) => string {
  const values = secrets
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)])
    .filter((value) => value.length >= SHORTEST_MASKED)
    .sort((a, b) => b.length - a.length)
  return (text) => values.reduce((masked, value) => masked.replaceAll(value, MASK), text)
}

/** For a server's logs: masks the credentials, and the value of every variable that was given. */
export function maskerOf(launch: Launch): (text: string) => string {
  return maskerOfValues([...givenVariables(launch).map(({ value }) => value), ...secretsOf(launch)])
}

/** For a report: the given variables are masked as headers are, so that an ordinary word among them stays. */
export function credentialsOfLaunch(launch: Launch): Credentials {
  const secrets = [...givenVariables(launch), ...secretsOf(launch).map((value) => ({ name: 'secret', value }))]
  return { url: new URL(`stdio:${programOf(launch)}`), headers: {}, secrets, names: [] }
}

/** One word for the shell, in printable ASCII. A path under the home folder does not name the user. */
function shellWord(word: string): string {
  if (word.startsWith(homedir() + sep)) return `~/${shellWord(word.slice(homedir().length + 1))}`
  if (/^[\w@%+=:,./-]+$/.test(word)) return word
  if (/^[\x20-\x7e]*$/.test(word)) return shellQuote(word)
  const escaped = Buffer.from(word)
    .toString('latin1')
    .replace(/[^\x20-\x5b\x5d-\x7e]/g, (byte) => `\\0${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)
  return `"$(printf %b ${shellQuote(escaped)})"`
}

/** Shell text that starts the server. A variable that may be secret is taken from the reader's own environment. */
export function shellCommand(launch: Launch): string {
  const { command, args, env, cwd } = launch
  const credentials = credentialsOfLaunch(launch)
  const mask = maskerOfValues(secretsOf(launch))
  const variables = Object.entries(env)
    .filter(([name]) => /^[A-Za-z_]\w*$/.test(name))
    .map(([name, value]) => {
      const isHidden = isMaskedName(name) || scrub(value, credentials) !== value
      return `${name}=${isHidden ? `"\${${name}:?}"` : shellWord(value)}`
    })
  const words = [command, ...args].map((word) => shellWord(scrub(mask(word), credentials)))
  const line = [...variables, ...words].join(' ')
  return cwd === undefined || resolve(cwd) === process.cwd() ? line : `(cd ${shellWord(resolve(cwd))} && ${line})`
}
