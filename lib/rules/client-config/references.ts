import { dig, stringsOf } from '../../base/json/value.ts'
import { secretsIn } from '../../base/secret-spans.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { capitalised, nestedCommand, type ServerEntry, type Text } from './entry.ts'
import type { Format } from './formats.ts'
import { RULES } from './rules.ts'

/** A reference in any host's syntax. A bare `$NAME` counts only at the start of a word, unlike the `$` in a password. */
export const REFERENCE =
  /\$\{(?:[^{}]|\{[^{}]{0,200}\}){0,400}\}|\{(?:env|file):[^{}]{0,400}\}|(?<![^\s=:/])\$[A-Z_][A-Z\d_]+(?![^\s/&:@])/g

const EXPANDED_SETTINGS = new Set([
  'command',
  'args',
  'env',
  'environment',
  'cwd',
  'envFile',
  'url',
  'httpUrl',
  'serverUrl',
  'headers',
  'http_headers',
])
/** Codex's settings whose values are the names of environment variables. */
const NAMING_SETTINGS = new Set(['bearer_token_env_var', 'env_http_headers', 'env_vars'])
const SHELL = /(^|[\\/])((ba|z|da|fi)?sh|cmd|pwsh|powershell|wsl)(\.exe)?$/i

/** The environment variable that a reference means, in whatever syntax. */
export function variableOf(reference: string): string | undefined {
  return /^\$?\{?(?:env:|process\.env\.|env\.)?([A-Za-z_]\w{0,63})(?:$|\}|:-)/.exec(reference)?.[1]
}

export function runsShell(entry: ServerEntry): boolean {
  const { command, args } = { ...entry.settings, ...nestedCommand(entry) }
  const words = stringsOf([command, nestedCommand(entry)?.path, args].flat())
  return words.some((word) => SHELL.test(word))
}

export function adviceOnVariables({ host, reference }: Format, name = 'NAME'): string | undefined {
  if (host === 'codex') return 'Name the variable in env_vars, bearer_token_env_var or env_http_headers instead.'
  return reference && `Write ${reference.replace('NAME', name)} to read it from the environment.`
}

function unexpanded(reference: string, format: Format): Pick<Problem, 'message' | 'fix'> {
  const name = variableOf(reference)
  // A default may be a credential, so only a plain name is repeated.
  const shown =
    /^\$?\{?[\w.:]{1,64}\}?$/.test(reference) && secretsIn(reference).length === 0 ? quote(reference) : 'this reference'
  if (!format.host) return { message: `No host is known to expand ${shown}.` }
  const isFolder = name === 'workspaceFolder' || name === 'userHome'
  const literal = format.variables
    ? undefined
    : 'Write the value itself, or start the server from a script that sets it.'
  const message = `${capitalised(format)} is not known to expand ${shown}, so the server may get that text in place of a value.`
  return { message, fix: isFolder ? 'Write the path itself.' : (adviceOnVariables(format, name) ?? literal) }
}

function faultIn(text: Text, entry: ServerEntry, shell: boolean): Pick<Problem, 'message' | 'fix'> | undefined {
  const { format, inputs, settings } = entry
  const isArgument = text.setting === 'args' || typeof text.path.at(-1) === 'number'
  for (const [reference] of text.value.matchAll(REFERENCE)) {
    const input = format.host === 'vscode' ? /^\$\{input:([\w.-]{1,80})\}$/.exec(reference)?.[1] : undefined
    if (input && !inputs.has(input)) {
      const message = `No entry of "inputs" has the id ${quote(input)}, so VS Code cannot ask for the value.`
      const fix = `Add { "type": "promptString", "id": ${quote(input)}, "description": "..." } to "inputs".`
      return { message, fix }
    }
    if (format.variables?.test(reference)) continue
    // A shell expands its own arguments, and so do bridges such as mcp-remote, from the entry's environment.
    const env = settings.env ?? settings.environment ?? nestedCommand(entry)?.env
    const ownVariable = /^\$\{?\w+\}?$/.test(reference) && dig(env, variableOf(reference) ?? '') !== undefined
    if (!(isArgument && (shell || ownVariable))) return unexpanded(reference, format)
  }
  const unclosed = /\$\{|\{env:/.test(text.value.replace(REFERENCE, ''))
  return unclosed && !(isArgument && shell)
    ? { message: 'A variable reference is opened and never closed.', fix: 'Add the closing brace.' }
    : undefined
}

export function* checkReferences(entry: ServerEntry, texts: readonly Text[]): Iterable<Problem> {
  const shell = runsShell(entry)
  for (const text of texts) {
    const at = { rule: RULES.references, path: text.path }
    if (EXPANDED_SETTINGS.has(text.setting)) {
      const fault = faultIn(text, entry, shell)
      if (fault) yield { ...at, ...fault }
    } else if (entry.format.host === 'codex' && NAMING_SETTINGS.has(text.setting) && /[\s${}=]/.test(text.value)) {
      const message = `Codex reads the name of an environment variable in "${text.setting}", and this is no name.`
      yield { ...at, message, fix: 'Write the bare name, such as "API_TOKEN".' }
    }
  }
}
