import { hash } from 'node:crypto'
import { keyOf, type LineIdentity } from './line.ts'
import type { Target } from './run.ts'
import { type Remotes, shownUrl } from './source.ts'

/** A scan remembers every remote that it has met, so it keeps a short digest of each. */
export const digestOf = (text: string): string => hash('sha1', text, 'base64')

/** Each remote of the sources once, with what its line is known by. Those whose digest is in `done` are left out. */
export async function* targetsOf(sources: readonly Remotes[], done: ReadonlySet<string>): AsyncGenerator<Target> {
  const met = new Set<string>()
  const variants = new Map<string, number>()
  for (const source of sources) {
    for await (const remote of source) {
      const { name, url, listing } = remote
      const exact = digestOf(JSON.stringify([name, url, listing?.transport]))
      if (met.has(exact)) continue
      met.add(exact)
      const identity: LineIdentity = { name, endpoint: shownUrl(url) }
      const shown = digestOf(keyOf(identity))
      const variant = (variants.get(shown) ?? 0) + 1
      variants.set(shown, variant)
      if (variant > 1) identity.variant = variant
      if (!done.has(digestOf(keyOf(identity)))) yield { remote, identity }
    }
  }
}
