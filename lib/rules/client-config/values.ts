import { secretsIn } from '../../base/secret-spans.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { ServerEntry, Text } from './entry.ts'
import { adviceOnVariables } from './references.ts'
import { RULES } from './rules.ts'

const PATH_SETTINGS = new Set(['command', 'cwd', 'envFile'])
const MAY_HOLD_PATHS = new Set(['command', 'args', 'env', 'environment'])
const ESCAPES: Record<string, string> = { '\b': '\\b', '\f': '\\f', '\n': '\\n', '\r': '\\r', '\t': '\\t' }
const ESCAPED = /[\b\f\n\r\t]/

/** With `\` for each escape: a drive, a dot, a share or a variable as the root, or else a relative path to a program. */
const WINDOWS_PATH =
  /^(?:[\w-]{1,40}=)?(?:[A-Za-z]:[\\/]|\.{1,2}[\\/]|\\[\w.-]{1,64}\\|%\w{1,40}%\\|\$\{[\w:]{1,40}\}[\\/])|^[\w.\\/-]{1,260}\.(?:[cm]?[jt]s|py|exe|cmd|bat|jar|dll|ps1)$/
/** A flag, a pipe or an indented line. A dash alone is no flag, as in `OneDrive - Company`. */
const SCRIPT = /\s(?:--?\w|\||&&)|\n /

/** A script or a PEM key holds line breaks on purpose, so an argument or variable must also read as a path. */
function isBrokenPath({ value, setting, path }: Text): boolean {
  if (!ESCAPED.test(value)) return false
  if (PATH_SETTINGS.has(setting) && typeof path.at(-1) === 'string') return true
  const asTyped = value.replace(new RegExp(ESCAPED, 'g'), (char) => ESCAPES[char] as string)
  return MAY_HOLD_PATHS.has(setting) && WINDOWS_PATH.test(asTyped) && !SCRIPT.test(value)
}

export function* checkValues(texts: readonly Text[]): Iterable<Problem> {
  for (const { value, path } of texts.filter(isBrokenPath)) {
    const written = ESCAPES[ESCAPED.exec(value)?.[0] ?? '']
    const message = `"${written}" in this path is read as one control character, so the path names no file.`
    yield { rule: RULES.pathEscape, path, message }
  }
}

export function* checkSecrets({ format }: ServerEntry, texts: readonly Text[]): Iterable<Problem> {
  for (const { value, name, setting, path } of texts) {
    // These values are the names of variables, whatever header they fill.
    if (secretsIn(value, setting === 'env_http_headers' ? '' : name).length === 0) continue
    const shown = /^[\w-]{1,64}$/.test(name) && secretsIn(name).length === 0 ? name : undefined
    const advice = adviceOnVariables(format, /^[A-Z_\d]+$/.test(shown ?? '') ? shown : undefined)
    const message = `${shown ? `The value of ${quote(shown)}` : 'This value'} seems to hold a credential, which anyone who sees the file can use.`
    const fix = advice && `${advice} Rotate the credential if the file was ever shared.`
    yield { rule: RULES.secret, path, message, fix }
  }
}
