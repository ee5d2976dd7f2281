import { dig, isObject } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { clip, quote, visible } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { RestArg } from './config.ts'
import { DATA } from './rules.ts'
import type { Read } from './template/trace.ts'
import type { ToolTemplate } from './tool-templates.ts'

/** The data that one tool's templates can see, and the part that they use. */
export interface ToolData {
  /** The tool's arguments, or undefined if they could not be read. */
  args: ReadonlyMap<string, RestArg> | undefined
  config: unknown
  /** The backend's top-level keys, as far as outputSchema tells. */
  responseKeys: unknown
  usedArgs: Set<string>
  usesAllArgs: boolean
  /** The unset keys of server.config that were reported, for any tool. Setting one mends all its uses. */
  unsetKeys: Set<string>
}

export type TemplateMistake = Pick<Problem, 'rule' | 'message' | 'fix'>

function spell(path: readonly string[]): string {
  return visible(clip(`.${path.join('.')}`, 80))
}

function effectOf({ isRanged }: Read): string {
  return isRanged ? 'the range over it fails on every call' : 'it is always empty'
}

function fixFor(meant: string | undefined, under: readonly string[]): string | undefined {
  if (meant === undefined) return undefined
  const isDottable = /^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(meant)
  return `Did you mean ${isDottable ? spell([...under, meant]) : `gjson ${quote([...under, meant].join('.'))}`}?`
}

function argMistake(name: string, read: Read, data: ToolData): TemplateMistake | undefined {
  data.usedArgs.add(name)
  if (!data.args || data.args.has(name)) return undefined
  const meant = likelyMeant(name, data.args.keys())
  if (meant !== undefined) data.usedArgs.add(meant)
  const message = `The tool declares no argument ${quote(name)}, so ${effectOf(read)}.`
  return { rule: DATA.arg, message, fix: fixFor(meant, ['args']) }
}

/** A large mapping is listed once, however many reads miss in it. */
const keysCache = new WeakMap<object, string[]>()

function keysOf(value: unknown): string[] {
  if (!isObject(value)) return []
  if (!keysCache.has(value)) keysCache.set(value, Object.keys(value))
  return keysCache.get(value) ?? []
}

function configMistake(
  keys: readonly string[],
  read: Read,
  { config, unsetKeys }: ToolData,
): TemplateMistake | undefined {
  let holder = config
  for (const [depth, key] of keys.entries()) {
    const value = dig(holder, key)
    if (value === undefined) {
      const meant = likelyMeant(key, keysOf(holder))
      const name = keys.slice(0, depth + 1).join('.')
      if (meant === undefined && (read.isGuarded || unsetKeys.has(name))) return undefined
      unsetKeys.add(name)
      const message = `server.config does not set ${quote(name)}, so ${effectOf(read)}.`
      return { rule: DATA.config, message, fix: fixFor(meant, ['config', ...keys.slice(0, depth)]) }
    }
    holder = value
  }
  return undefined
}

/** Whether the path is one that a request could read from the top. */
function namesCallData([head, name]: readonly string[], { args, config }: ToolData): boolean {
  if (name === undefined) return false
  return head === 'args' ? !!args?.has(name) : head === 'config' && dig(config, name) !== undefined
}

function callMistake(read: Read, data: ToolData): TemplateMistake | undefined {
  const { path, written } = read
  const [head, name] = path ?? []
  if (written && namesCallData(written, data) && path?.length !== written.length) {
    if (written[0] === 'args') data.usedArgs.add(written[1] as string)
    const message = `Inside range or with, the dot is the current value, so ${spell(written)} is looked up in that and ${effectOf(read)}.`
    return { rule: DATA.reach, message, fix: `Write $${spell(written)}.` }
  }
  if (!path) return undefined
  if (head === 'config') return configMistake(path.slice(1), read, data)
  if (head === 'args' && name !== undefined) return argMistake(name, read, data)
  if (head === undefined || head === 'args') {
    data.usesAllArgs = true
    return undefined
  }
  const isArg = data.args?.has(head)
  if (isArg) data.usedArgs.add(head)
  const meant = isArg ? ['args', ...path] : dig(data.config, head) !== undefined && ['config', ...path]
  const message = `This template sees only .args and .config, not ${spell([head])}, so ${effectOf(read)}.`
  const near = likelyMeant(head, ['args', 'config'])
  if (near === 'args' && name !== undefined) data.usedArgs.add(name)
  return { rule: DATA.reach, message, fix: meant ? `Did you mean ${spell(meant)}?` : fixFor(near, []) }
}

function responseMistake(read: Read, data: ToolData, sees: ToolTemplate['sees']): TemplateMistake | undefined {
  const path = read.path ?? read.written ?? []
  const [head = ''] = path
  if (dig(data.responseKeys, head) !== undefined) return undefined
  if (head === '_headers' && read.path && sees === 'response') {
    const message = `Only errorResponseTemplate sees ._headers, so here ${effectOf(read)}.`
    return { rule: DATA.reach, message, fix: 'Remove it.' }
  }
  if (!namesCallData(path, data) && !(head === 'args' && read.path)) return undefined
  return {
    rule: DATA.reach,
    message: `This template sees only the backend's JSON, so ${spell(path)} is empty unless the backend sends that field.`,
    fix: `Use a field of the response. If the backend does send "${head}", list it in outputSchema.`,
  }
}

/** The problem with one read, if any. It also notes in `data` which arguments the request uses. */
export function readMistake(read: Read, { sees }: ToolTemplate, data: ToolData): TemplateMistake | undefined {
  return sees === 'call' ? callMistake(read, data) : responseMistake(read, data, sees)
}

/** Whether the value at a path is sure to be a list or a mapping. */
export function isCollection(path: readonly string[], { sees }: ToolTemplate, data: ToolData): boolean {
  const [head, name] = path
  if (head === undefined) return true
  if (sees !== 'call') return false
  if (head === 'config') return dig(data.config, ...path.slice(1)) instanceof Object
  const type = name === undefined ? 'object' : path.length === 2 && data.args?.get(name)?.type
  return head === 'args' && (type === 'array' || type === 'object')
}
