import { applyEdits } from '../../base/edits.ts'
import { beginsAsJson } from '../../base/json/begins.ts'
import { dig, isObject } from '../../base/json/value.ts'
import type { ParseFailure } from '../../base/parse/document.ts'
import { JSONC, parseJson } from '../../base/parse/json.ts'
import { syntaxEdits } from '../../base/parse/json-repairs.ts'
import { listSome, quote } from '../../base/text.ts'
import { ARGUMENT_RULES } from '../../model/argument-rules.ts'
import { refuse } from '../../model/parse-input.ts'
import { findToolList, isBareMessage, isJsonRpc, isPlainlyTools } from '../../model/saved-message.ts'
import { hostOfPath, looksLikeClientConfig, looksLikeConfigText } from '../../rules/client-config/index.ts'
import { looksLikeHigress, looksLikeWasmPlugin } from '../../rules/higress/check.ts'
import { looksLikeServerJson } from '../../rules/server-json/index.ts'
import { encodedPaymentIn, paymentRequiredIn } from './check-payment.ts'
import { holdsOpenAiFunctions, OPENAI_FUNCTIONS } from './openai-functions.ts'
import { LINT_RULES } from './rules.ts'
import type { ParsedSource } from './source.ts'
import type { LintType } from './types.ts'

const KNOWN_SHAPES =
  'The shapes that lint knows are: tools (a tools/list reply, {"tools": [...]}, an array of tools, one tool, or a ' +
  'report of ours), server-json (a registry server.json), client-config (mcpServers, servers, context_servers, mcp or ' +
  'mcp_servers), payment (an x402 payment request), higress (a REST-to-MCP config) and message (JSON-RPC).'

/** Telltale keys, for a text that does not parse. The first that occurs decides. */
const TELLTALES: readonly [RegExp, LintType][] = [
  [/\binputSchema\b/, 'tools'],
  [/\bx402Version\b/, 'payment'],
  [/\b(?:mcpServers|context_servers|mcp_servers)\b|"(?:servers|mcp)"\s*:\s*\{/, 'client-config'],
  [/"(?:packages|remotes)"\s*:|server\.schema\.json/, 'server-json'],
  [/"tools"\s*:/, 'tools'],
  [/\bjsonrpc\b/, 'message'],
]

function typeOfName({ source: { filename, host } }: ParsedSource): LintType | undefined {
  if (filename !== undefined && /(?:^|[\\/])server\.json$/.test(filename)) return 'server-json'
  return host || (filename !== undefined && hostOfPath(filename)) ? 'client-config' : undefined
}

function typeOfValue(value: unknown, input: ParsedSource): LintType | undefined {
  if (isPlainlyTools(value)) return 'tools'
  if (looksLikeServerJson(value)) return 'server-json'
  if (looksLikeClientConfig(value)) return 'client-config'
  if (['server', 'toolSet'].some((key) => isObject(dig(value, key))) && looksLikeHigress(input.text)) return 'higress'
  if (dig(value, 'kind') !== undefined && looksLikeWasmPlugin(input.text)) return 'higress'
  const list = findToolList(value)
  if (list && !list.single) return 'tools'
  if (paymentRequiredIn(value)) return 'payment'
  if (isJsonRpc(value) || isBareMessage(value) || (Array.isArray(value) && value.some(isJsonRpc))) return 'message'
  // A name and a description are a tool, unless the file's name says that they begin a server.json.
  return dig(value, 'inputSchema') === undefined ? (typeOfName(input) ?? (list && 'tools')) : 'tools'
}

function typeOfOtherText(failure: ParseFailure, input: ParsedSource): LintType | undefined {
  const { json, text, source } = input
  const mayBeJsonc = ['comment', 'trailing-comma', 'curly-quote', 'odd-space'].includes(failure.cause ?? '')
  const lenient = mayBeJsonc ? parseJson(applyEdits(json, syntaxEdits(json, failure) ?? []), JSONC) : undefined
  if (lenient?.ok) return typeOfValue(lenient.document.value, input)
  if (looksLikeConfigText(text)) return 'client-config'
  if (!beginsAsJson(input.json) && looksLikeHigress(text)) return 'higress'
  if (looksLikeWasmPlugin(text)) return 'higress'
  const telltale = TELLTALES.find(([pattern]) => pattern.test(json))?.[1]
  if (/\.toml$/i.test(source.filename ?? '')) {
    return telltale === 'client-config' ? telltale : typeOfName(input)
  }
  // Broken JSON gets a finding at the fault, which helps more than a list of shapes.
  const meantAsJson = beginsAsJson(input.json) || json !== text || /\.jsonc?$/i.test(source.filename ?? '')
  if (meantAsJson) return telltale ?? typeOfName(input) ?? 'tools'
  return typeOfName(input) ?? (json.includes('{') ? telltale : undefined)
}

function describe({ parsed }: ParsedSource): string {
  if (!parsed.ok) return 'The text is not JSON, nor TOML or YAML of a known shape.'
  const { value } = parsed.document
  if (holdsOpenAiFunctions(value)) return `${OPENAI_FUNCTIONS} ${LINT_RULES.openAiFunctions.fix}`
  const keys = isObject(value) ? Object.keys(value).map((key) => quote(key, 30)) : []
  return `This JSON${keys.length > 0 ? `, with the keys ${listSome(keys)},` : ''} has an unknown shape.`
}

/** What a source is, by its shape first and its name second. Throws an `InputError` if neither tells. */
export function detectType(input: ParsedSource): LintType {
  const { parsed, name } = input
  if (!input.text.trim()) {
    return typeOfName(input) ?? refuse(ARGUMENT_RULES.unreadable, name, `The text is empty. ${KNOWN_SHAPES}`)
  }
  if (encodedPaymentIn(input.text)) return 'payment'
  if (!input.json.trim()) refuse(ARGUMENT_RULES.unreadable, name, 'This capture holds no JSON reply.')
  const type = parsed.ok ? typeOfValue(parsed.document.value, input) : typeOfOtherText(parsed, input)
  return type ?? refuse(LINT_RULES.unknownShape, name, `${describe(input)} ${KNOWN_SHAPES}`)
}
