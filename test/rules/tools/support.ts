import { toPointer } from '../../../lib/base/json/path.ts'
import { resolveProfiles } from '../../../lib/rules/providers/index.ts'
import { checkTools } from '../../../lib/rules/tools/index.ts'

export const text = { type: 'string', description: 'Some text.' }

export function tool(fields = {}) {
  return { name: 'find_books', description: 'Finds books.', inputSchema: closed({ title: text }), ...fields }
}

/** An object schema that every strict mode takes. */
export function closed(properties, more = {}) {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false, ...more }
}

export function open(properties, more = {}) {
  return { type: 'object', properties, ...more }
}

export function check(tools, { revision = '2025-11-25', mode = 'default', serverName, ...choice } = {}) {
  const profiles = resolveProfiles(choice)
  return checkTools(tools, { revision, mode, serverName, profiles }).map(({ rule, path, severity, ...rest }) => ({
    ...rest,
    code: rule.code,
    source: rule.source,
    severity: severity ?? rule.severity,
    pointer: toPointer(path),
  }))
}

export function summary({ severity, code, pointer }) {
  return `${severity} ${code} ${pointer}`.trim()
}

/** The errors and warnings, one line each. */
export function alarms(tools, options) {
  return check(tools, options)
    .filter(({ severity }) => severity !== 'info')
    .map(summary)
}

export function numbered(count, make) {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, make(at)]))
}

export function nested(levels, leaf = text) {
  let schema = leaf
  for (let level = 0; level < levels; level++) schema = closed({ a: schema })
  return schema
}
