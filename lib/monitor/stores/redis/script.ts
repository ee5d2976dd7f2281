import type { Argument, RedisClient } from './client.ts'
import { type MonitorKeys, monitorKeys, SHARED_KEYS } from './keys.ts'

const KEY_NAMES = Object.keys({ ...SHARED_KEYS, ...monitorKeys('') }) as (
  | keyof MonitorKeys
  | keyof typeof SHARED_KEYS
)[]

export type Script<Name extends string> = (
  client: RedisClient,
  id: string,
  args: Record<Name, Argument>,
  rest?: Argument[],
) => Promise<unknown>

/**
 * A script about one monitor. In it, `key.NAME` is a key of keys.ts, `arg.NAME` an argument, and `take()` gives
 * the next of the remaining arguments. All arguments are strings, and an absent one is empty.
 */
export function script<Name extends string>(
  names: readonly Name[],
  body: string,
  options = { mayRepeat: false },
): Script<Name> {
  const used = KEY_NAMES.filter((name) => new RegExp(`\\bkey\\.${name}\\b`).test(body))
  const table = (fields: readonly string[], from: string): string =>
    `{ ${fields.map((field, at) => `${field} = ${from}[${at + 1}]`).join(', ')} }`
  const lua = `local key, arg, taken = ${table(used, 'KEYS')}, ${table(['id', ...names], 'ARGV')}, ${names.length + 1}
    local function take() taken = taken + 1 return ARGV[taken] end
    ${body}`
  return (client, id, args, rest = []) => {
    const keys = { ...SHARED_KEYS, ...monitorKeys(id) }
    const values = [id, ...names.map((name) => args[name]), ...rest]
    const usedKeys = used.map((name) => keys[name])
    return client.script(lua, usedKeys, values, options)
  }
}
