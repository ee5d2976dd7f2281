import { stringOrNull } from '../base/json/value.ts'
import type { ComparableSnapshot } from './comparable-snapshot.ts'

/** What to call the two sides, such as "weather 1.2.0". Where versions do not tell them apart, their `sources` do. */
export function labelsOf(
  before: ComparableSnapshot,
  after: ComparableSnapshot,
  sources: readonly [string, string] = ['before', 'after'],
): [string, string] {
  const versionOf = ({ entries }: ComparableSnapshot): string => {
    const version = stringOrNull(entries.serverVersion)
    return version ? `${stringOrNull(entries.serverName) ?? ''} ${version}`.trimStart() : ''
  }
  const [was, is] = [versionOf(before), versionOf(after)]
  return was && was === is ? [`${was} (${sources[0]})`, `${is} (${sources[1]})`] : [was || sources[0], is || sources[1]]
}
