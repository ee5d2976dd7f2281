import { type Path, toPointer } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import type { ParsedDocument } from '../../base/parse/document.ts'
import { isSecretName } from '../../base/secret-names.ts'
import { looksRandom, type Span, stringSpanAt } from '../../base/secret-spans.ts'
import type { Problem } from '../../model/rule.ts'
import { looksLikeServer } from '../../rules/client-config/places.ts'
import { RULES } from '../../rules/client-config/rules.ts'

/** A manifest's inputs have the form `{ name, value }`, where a scan by keys sees no secret. */
function* secretInputs(value: unknown, path: Path = []): Generator<Path> {
  if (typeof value !== 'object' || value === null) return
  const name = dig(value, 'name')
  const isSecret = dig(value, 'isSecret') === true || (typeof name === 'string' && isSecretName(name))
  for (const [key, child] of Object.entries(value)) {
    if (isSecret && typeof child === 'string' && (key === 'value' || key === 'default')) yield [...path, key]
    else if (typeof child === 'object') yield* secretInputs(child, [...path, key])
  }
}

export function privateInManifest(document: ParsedDocument, text: string): Span[] {
  return Array.from(secretInputs(document.value), (path) => stringSpanAt(text, document.offsetOf(path)))
}

const PRIVATE_SETTING = /^(?:arg(?:ument)?s|env(?:ironment)?|(?:http_)?headers|o?auth)$/i
/** Below the top-level key and the server's name, which may be "auth" too. */
const SETTING_DEPTH = 2
/** A URL's password or query value, or a long word, which is a key if it looks random. */
const MAY_BE_KEY = /(?<=:\/\/[^\s/:@"]{0,256}:)[^\s/@"]{1,256}(?=@)|(?<=[?&][\w.-]{1,64}=)[^\s&"'${]+|(\w{20,})/g

/** The path of each string that may be private. Of a command, only what follows the program is. */
function* privateStrings(
  value: unknown,
  path: Path = [],
  isPrivate = false,
  depth = 0,
): Generator<[Path, afterFirstWord: boolean]> {
  const isCommand = depth > SETTING_DEPTH && path.at(-1) === 'command'
  const isInCommand = depth > SETTING_DEPTH && path.at(-2) === 'command' && typeof path.at(-1) === 'number'
  if (typeof value === 'string' && (isPrivate || isCommand || isInCommand)) {
    yield [path, !isPrivate && (isCommand || path.at(-1) === 0)]
  }
  if (typeof value !== 'object' || value === null) return
  // A server in a fragment, or beside the top-level key, stands higher than it should.
  const level = looksLikeServer(value) ? Math.max(depth, SETTING_DEPTH) : depth
  for (const [key, child] of Object.entries(value)) {
    const inside = isPrivate || (level >= SETTING_DEPTH && PRIVATE_SETTING.test(key))
    yield* privateStrings(child, [...path, Array.isArray(value) ? Number(key) : key], inside, level + 1)
  }
}

/**
 * A finding needs good reason to call a value a credential, but an excerpt lands in public CI logs. So it hides every
 * variable, header and argument, except one whose spelling is what a finding is about.
 */
export function privateInConfig(document: ParsedDocument, text: string, problems: readonly Problem[]): Span[] {
  const misspelt = problems.filter(({ rule }) => rule === RULES.references || rule === RULES.pathEscape)
  const shown = new Set(misspelt.map(({ path }) => toPointer(path)))
  const spans: Span[] = []
  for (const [path, afterFirstWord] of privateStrings(document.value)) {
    if (shown.has(toPointer(path))) continue
    const { offset, length } = stringSpanAt(text, document.offsetOf(path))
    const kept = afterFirstWord ? text.slice(offset, offset + length).search(/(?<=\s)|$/) : 0
    spans.push({ offset: offset + kept, length: length - kept })
  }
  for (const { 0: found, 1: word, index } of text.matchAll(MAY_BE_KEY)) {
    if (word === undefined || looksRandom(word)) spans.push({ offset: index, length: found.length })
  }
  return spans
}
