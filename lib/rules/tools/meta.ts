import { objectOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { LATEST_LEGACY, type Revision, specUrl } from '../../model/revisions.ts'
import { defineRules } from '../../model/rule.ts'
import type { ToolSubject } from './subject.ts'

/** Keys that MCP's own extensions define. */
const OFFICIAL = /^(?:ui|io\.modelcontextprotocol\/(?:ui|tasks)(?:[/.].*)?)$/
const RESERVED_LABELS = ['mcp', 'modelcontextprotocol']

function keysOf({ tool: { _meta } }: ToolSubject): string[] {
  return Object.keys(objectOf(_meta)).filter((key) => !OFFICIAL.test(key))
}

function isReserved(key: string, revision: Revision): boolean {
  const slash = key.indexOf('/')
  if (slash === -1) return false
  const labels = key.slice(0, slash).toLowerCase().split('.')
  // Before prefixes were written in reverse DNS order, any label but the last could reserve one.
  const telling = revision < LATEST_LEGACY ? [labels[1], ...labels.slice(0, -1)] : [labels[1]]
  return key.startsWith('modelcontextprotocol.io/') || telling.some((label) => RESERVED_LABELS.includes(label ?? ''))
}

export const META_RULES = defineRules(
  { family: 'tool', source: specUrl(LATEST_LEGACY, 'basic#_meta') },
  {
    metaReservedKeys: {
      code: 'tool/meta-reserved-keys',
      severity: 'warning',
      title: 'A _meta key uses a prefix that belongs to MCP',
      fix: 'Use a prefix of your own, such as "com.example/".',
      *check(subject: ToolSubject) {
        for (const key of keysOf(subject)) {
          if (!isReserved(key, subject.revision)) continue
          const message = `The prefix of ${quote(key)} belongs to MCP, which may give the key another meaning.`
          yield { path: ['_meta', key], message }
        }
      },
    },
    metaNamespacing: {
      code: 'tool/meta-namespacing',
      severity: 'info',
      title: 'A _meta key has no prefix',
      fix: 'Put your domain in front, as in "com.example/key". Ignore this if a framework adds the key.',
      aggregate: true,
      *check(subject: ToolSubject) {
        const bare = keysOf(subject).filter((key) => !key.includes('/'))
        if (bare[0] === undefined) return
        const message = `Without a prefix, ${listSome(bare.map((key) => quote(key)))} in _meta may collide with someone else's key.`
        yield { path: ['_meta', bare[0]], message }
      },
    },
  },
)
