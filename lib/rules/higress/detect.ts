import { dig, isObject } from '../../base/json/value.ts'
import { SERVER_KEYS } from './config.ts'
import { readGoYaml } from './go-yaml.ts'
import { PLUGIN_KIND } from './wasm-plugin.ts'

/** Keys that no other format which lint knows has. */
const TELLTALE =
  /\b(?:(?:request|response)Template|mcpServerURL|serverTools|allowTools|default(?:Up|Down)streamSecurity)["']?[ \t]*:|\btype["']?[ \t]*:[ \t]*["']?mcp-proxy\b/

/** A config with no telltale key is little more than a name. */
const MAX_PLAIN_CONFIG_LENGTH = 64 * 1024

/** The top-level keys of JSON or of a flow mapping, whether it is whole or not. */
function* flowRootKeys(text: string): Generator<string> {
  let depth = 0
  let inString = false
  const key = /["']?(\w{1,20})["']?\s*:/y
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at)
    if (inString) {
      if (char === '\\') at++
      else inString = char !== '"' && char !== '\n'
      continue
    }
    key.lastIndex = at
    const name = depth === 1 && char > ' ' && /[\s{,]/.test(text.charAt(at - 1)) && key.exec(text)?.[1]
    if (name) yield name
    if (char === '"') inString = true
    else if (char === '{' || char === '[') depth++
    else if (char === '}' || char === ']') depth--
  }
}

function* rootKeys(text: string): Generator<string> {
  const [, indent = '', first] = /^( *)(?!---)([^\s#%])/m.exec(text) ?? []
  if (first === '{') return yield* flowRootKeys(text)
  for (const { 1: spaces, 2: name = '' } of text.matchAll(/^( *)["']?([\w$-]{1,40})["']?[ \t]*:/gm)) {
    if (spaces === indent || spaces === '') yield name
  }
}

/** Whether a text, broken or not, is a Kubernetes manifest with a WasmPlugin that serves MCP. */
export function looksLikeWasmPlugin(text: string): boolean {
  const isOfMcp = (): boolean =>
    TELLTALE.test(text) || text.includes('mcp-server') || (/\bserver"?:/.test(text) && /\btools"?:/.test(text))
  return PLUGIN_KIND.test(text) && isOfMcp() && new Set(rootKeys(text)).has('kind')
}

/** Whether a YAML or JSON text, broken or not, is evidently meant as a Higress MCP config. */
export function looksLikeHigress(text: string): boolean {
  if (!/server|tool/.test(text)) return false
  const keys = new Set(rootKeys(text))
  if (keys.has('toolSet')) return true
  const hasServer = keys.has('server')
  const listsTools = /\binputSchema["']?[ \t]*:/.test(text)
  if (TELLTALE.test(text)) return hasServer || (keys.has('tools') && !listsTools)
  if (!hasServer || listsTools || keys.size > 1 + Number(keys.has('tools'))) return false
  const reading = text.length > MAX_PLAIN_CONFIG_LENGTH ? undefined : readGoYaml(text)
  if (!reading?.ok) return /\bname["']?[ \t]*:/.test(text) && !/\b(?:port|host|version)["']?[ \t]*:/.test(text)
  const server = dig(reading.document.value, 'server')
  if (!isObject(server)) return server === null || keys.has('tools')
  return Object.keys(server).every((key) => SERVER_KEYS.includes(key) || key === 'tools' || key === 'description')
}
