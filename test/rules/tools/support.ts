import { toPointer } from '../../../lib/base/json/path.ts'
import { resolveProfiles } from '../../../lib/rules/providers/index.ts'
import { checkTools } from '../../../lib/rules/tools/index.ts'

export { closed, nested, numbered, open, text, tool } from '../../../lib/rules/tools/example-parts.ts'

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
