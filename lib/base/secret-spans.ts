import { isSecretName, secrecyOf } from './secret-names.ts'

export interface Span {
  offset: number
  length: number
}

/** Tokens that their issuers mark with a prefix. */
const TOKEN_SHAPES = [
  /sk-(?=[\w-]{0,200}[\dA-Z]|[a-z]{20})[\w-]{16,}/,
  /[rs]k_(?:live|test)_\w{16,}/,
  /(?:gh[opsur]|hf|npm|sbp|ntn|gsk|lin_api|apify_api|glsa|sntry[su]|whsec)_[A-Za-z\d]{20,}/,
  /(?:github_pat_|glpat-|ctx7sk-|tvly-|pplx-|figd_|AIza)[\w-]{20,}/,
  /xox[abcdeprs]-[A-Za-z\d-]{10,}/,
  /hooks\.slack\.com\/services\/\w{1,20}\/\w{1,20}\/(?=\w{0,40}\d)\w{20,}/,
  /A[KS]IA[\dA-Z]{16}\b/,
  /eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]{10,}/,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\\n|\s){0,4}[A-Za-z\d+/]{16}[^-]*/,
]
const TOKEN = new RegExp(`(?<![\\w-])(?:${TOKEN_SHAPES.map(({ source }) => source).join('|')})`, 'g')

/** `NAME=value` in a query or a connection string, `Name: value` in a header or embedded JSON, and `--flag value`. */
const ASSIGNMENT = /(?<![\w.{-])(?=([\w.-]{3,80}))\1(=|\\?["']?: ?\\?["']?|(?<=--[\w-]{1,80}) )/g
const ASSIGNED = /(?:(?:Bearer|Basic|Token) )?[^\s&;,"'\\]*/iy
const FALLBACK = /\$\{(\w{1,80}):-(?=([^{}]{1,4096})\})/g
const USERINFO = /:\/\/(?:([^\s/:@"]{0,256}):)?([^\s/@"]{1,256})@/g
const SCHEME = /^(?:Bearer|Basic|Token|ApiKey) +/i

const MIN_SECRET_LENGTH = 6

const REFERENCE =
  /\$\{|\$\(|(?<![^\s:=])\$[A-Z_]{2}|^\$[a-z_]+$|\{(?:env|file):|^\{[\w.-]+\}$|\{\{|%[A-Z_]{3,64}%|^(?:env|file):/
const FILLER = /x{5}|\*{3}|\.{3}|…|(?:^|[^a-z\d])(?:your|here)(?:$|[^a-z\d])|^your/i
const PLACEHOLDER =
  /^[<[].*[>\]]$|^[A-Z]+(?:[_-][A-Z]+)+$|(?:^|[^a-z\d])(?:example|placeholder|change[-_]?me|replace(?:me)?|insert|paste|todo|dummy|fake|sample|redacted)(?:$|[^a-z\d])/
const PLAIN_WORDS =
  /^(?:(?:my|the|a|an|test|some|api|access|auth|secret|key|token|pass|password|passwd|pwd|user|value|bearer|true|false|none|null|optional|required|enabled|disabled|default|postgres|root|admin)[-_ ]?){1,6}$/i
const LOCATION =
  /^(?:[a-z][a-z\d+]{1,20}:\/\/|~?\.{0,2}[\\/][\w.-]{1,20}[\\/]|[.~]{1,2}[\\/]|[A-Z]:[\\/])|\.(?:json|pem|txt|key)$/i

/** `matchAll` copies its pattern, which costs more than searching a short value that has no match. */
function matchesIn(value: string, pattern: RegExp): Iterable<RegExpExecArray> {
  return value.search(pattern) === -1 ? [] : value.matchAll(pattern)
}

export function looksRandom(value: string): boolean {
  return value.length >= 16 && /\d/.test(value) && /[a-z]/i.test(value) && !/\s/.test(value)
}

function isLiteral(value: string): boolean {
  if (value.length < MIN_SECRET_LENGTH || /^-|^\d{1,7}$/.test(value)) return false
  const standsIn = PLACEHOLDER.test(value) || PLACEHOLDER.test(value.toLowerCase())
  return !standsIn && ![REFERENCE, FILLER, PLAIN_WORDS, LOCATION].some((pattern) => pattern.test(value))
}

/** The secret in a value that is given under a name, without a leading `Bearer`. */
function namedSecret(name: string, value: string, offset: number): Span[] {
  const scheme = SCHEME.exec(value)?.[0].length ?? 0
  const bare = value.slice(scheme)
  const secrecy = secrecyOf(name)
  const secret = (secrecy === 'yes' || ((secrecy === 'maybe' || scheme > 0) && looksRandom(bare))) && isLiteral(bare)
  return secret ? [{ offset: offset + scheme, length: bare.length }] : []
}

function assignedSecrets(value: string): Span[] {
  const spans: Span[] = []
  let judged = 0
  for (const { 0: start, 1: name = '', 2: separator, index } of matchesIn(value, ASSIGNMENT)) {
    if (index < judged || secrecyOf(name) === 'no') continue
    ASSIGNED.lastIndex = index + start.length
    const assigned = ASSIGNED.exec(value)?.[0] ?? ''
    judged = index + start.length + assigned.length
    // Prose and image tags have colons and spaces too.
    const deliberate = separator === '=' || SCHEME.test(assigned) || looksRandom(assigned)
    if (deliberate) spans.push(...namedSecret(name, assigned, index + start.length))
  }
  return spans
}

/** Where a string holds hard-coded credentials. `name` is the key or flag that it is given under. */
export function secretsIn(value: string, name = ''): Span[] {
  if (value.length < MIN_SECRET_LENGTH) return []
  const spans = [...namedSecret(name, value, 0), ...assignedSecrets(value)]
  for (const { 0: token, index } of matchesIn(value, TOKEN)) {
    if (!FILLER.test(token)) spans.push({ offset: index, length: token.length })
  }
  for (const { 0: start, 1: variable = '', 2: fallback = '', index } of matchesIn(value, FALLBACK)) {
    spans.push(...namedSecret(isSecretName(name) ? name : variable, fallback, index + start.length))
  }
  for (const { 0: whole, 1: user, 2: password = '', index } of matchesIn(value, USERINFO)) {
    if ((user !== undefined || looksRandom(password)) && isLiteral(password)) {
      spans.push({ offset: index + whole.length - 1 - password.length, length: password.length })
    }
  }
  return spans
}

/** The spans in order, with those that overlap joined. */
export function mergeSpans(spans: readonly Span[]): Span[] {
  const merged: Span[] = []
  for (const { offset, length } of spans.toSorted((a, b) => a.offset - b.offset)) {
    const last = merged.at(-1)
    if (last && offset <= last.offset + last.length) last.length = Math.max(last.length, offset + length - last.offset)
    else merged.push({ offset, length })
  }
  return merged
}

/** Where the string that opens at `opening` closes, or where its line ends if it does not. */
function endOfQuoted(text: string, opening: number): number {
  let at = opening + 1
  while (at < text.length && text[at] !== text[opening] && text[at] !== '\n') {
    at += text[at] === '\\' && text[opening] === '"' ? 2 : 1
  }
  return Math.min(at, text.length)
}

/** The inside of the string that starts at `offset` in a JSON or TOML text. */
export function stringSpanAt(text: string, offset: number): Span {
  const fence = text.slice(offset, offset + 3)
  if (fence === '"""' || fence === "'''") {
    return { offset: offset + 3, length: Math.max(0, text.indexOf(fence, offset + 3) - offset - 3) }
  }
  return { offset: offset + 1, length: endOfQuoted(text, offset) - offset - 1 }
}

/**
 * The secrets in a config's raw text. It needs no parse, since an excerpt also shows broken files, comments and
 * settings that no rule reads. Each string or bare word is judged under the name of the one before it.
 */
export function secretsInText(text: string): Span[] {
  const spans: Span[] = secretsIn(text)
  const next = /(?<!\w)["']|[^\s"',:=[\]{}]+/g
  let name = ''
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const quoted = match[0] === '"' || match[0] === "'"
    const start = match.index + Number(quoted)
    const end = quoted ? endOfQuoted(text, match.index) : next.lastIndex
    const value = text.slice(start, end)
    const given = quoted || looksRandom(value) || /^\d+$/.test(value)
    const isKey = quoted && /^ ?[:=]/.test(text.slice(end + 1, end + 3))
    if (given && !isKey) {
      for (const { offset, length } of secretsIn(value, name)) spans.push({ offset: start + offset, length })
    }
    name = isKey || !quoted || value.startsWith('-') ? value : ''
    next.lastIndex = end + Number(quoted)
  }
  return spans
}
