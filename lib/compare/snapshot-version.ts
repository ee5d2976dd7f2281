import { dig } from '../base/json/value.ts'
import { quote } from '../base/text.ts'

const FORMAT_VERSION = 1

/** The message for a snapshot that a later release wrote, which this one would misread. */
export function newerFormatOf(snapshot: unknown): string | undefined {
  const version = dig(snapshot, 'formatVersion')
  return typeof version === 'number' && version > FORMAT_VERSION
    ? `Its formatVersion is ${quote(version)}, and this release reads ${FORMAT_VERSION}. Upgrade mcp-lookout.`
    : undefined
}
