import { stringify } from 'yaml'
import { validateHigressConfig } from '../../../lib/engine/higress.ts'
import { GET, proxyConfig, restConfig } from '../../../lib/rules/higress/example-parts.ts'

export { GET }

export const rest = (...parts: object[]) => stringify(restConfig(...parts), { aliasDuplicateObjects: false })
export const proxy = (...parts: object[]) => stringify(proxyConfig(...parts))

/** The errors and warnings of Higress's own rules. */
export function findingsOf(text: string) {
  const { findings } = validateHigressConfig({ text })
  return findings.filter(({ code, severity }) => code.startsWith('higress/') && severity !== 'info')
}

export function codesOf(text: string) {
  return findingsOf(text).map(({ code }) => code.slice('higress/'.length))
}

/** The rest of the line from a finding's position. */
export function textAt(text: string, { line = 0, column = 0 }: { line?: number; column?: number }) {
  return text.split(/\r\n?|\n/)[line - 1]?.slice(column - 1)
}
