import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, hasPlaceholder, problemAtField, textOf } from './field.ts'
import { RULES } from './rules.ts'

const SEMVER = /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/
const RANGE = /^[\^~<>=]{1,2} *v?\d|\d - *v?\d|\|\||^v?(\d+\.){0,2}[xX*](\.(\d+|[xX*])){0,2}(-|$)/

/** `wantSemver` is for the server's own version. A package follows the scheme of its ecosystem, such as PEP 440. */
export function* checkVersion(field: Field, wantSemver: boolean): Iterable<Problem> {
  const version = textOf(field)
  if (version === undefined) return
  const shown = quote(version)
  if (version === '' || version === 'latest' || RANGE.test(version.trim())) {
    const message = `${shown} is not one exact version. The registry refuses "latest" and ranges.`
    yield problemAtField(field, RULES.version, message, { severity: 'error' })
  } else if (hasPlaceholder(version)) {
    const fix = 'Have the release job replace it before it publishes.'
    yield problemAtField(field, RULES.version, `${shown} looks like a release placeholder.`, { severity: 'info', fix })
  } else if (wantSemver && !SEMVER.test(version)) {
    const message = `${shown} is not a semantic version. The registry accepts it, but may not sort it as you expect.`
    yield problemAtField(field, RULES.version, message)
  }
}

/** Whether both are settled versions, and differ. */
export function versionsDiffer(a: unknown, b: unknown): boolean {
  const settled = (version: unknown): boolean =>
    typeof version === 'string' && /^v?\d/.test(version) && !RANGE.test(version) && !hasPlaceholder(version)
  return a !== b && settled(a) && settled(b)
}
