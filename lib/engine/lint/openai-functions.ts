import { dig, isObject, listOf } from '../../base/json/value.ts'

export const OPENAI_FUNCTIONS =
  "This is a list of functions in the format of OpenAI's API, not of MCP tools, so none of them was checked."

function isFunction(entry: unknown): boolean {
  if (dig(entry, 'type') !== 'function' || dig(entry, 'inputSchema') !== undefined) return false
  return isObject(dig(entry, 'function')) || typeof dig(entry, 'name') === 'string'
}

/** Whether a value is a function of the Chat Completions or Responses API, a list of them, or a request that has some. */
export function holdsOpenAiFunctions(value: unknown): boolean {
  const entries = Array.isArray(value) ? value : [value, ...listOf(dig(value, 'tools'))]
  if (entries.some((entry) => dig(entry, 'inputSchema') !== undefined)) return false
  return entries.some(isFunction) || listOf(dig(value, 'functions')).some((one) => isObject(dig(one, 'parameters')))
}
