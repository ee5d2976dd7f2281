import { type Path, toLocation } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import { clip } from '../../base/text.ts'
import { type Draft, textDraft } from '../change.ts'

type Visitor = (text: string, path: Path) => void

/** `path` is reused from call to call. */
function eachDescription(value: unknown, visit: Visitor, path: (string | number)[] = []): void {
  if (typeof value !== 'object' || value === null) return
  for (const [key, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    path.push(key)
    if (key === 'description' && typeof child === 'string') visit(child, path)
    else eachDescription(child, visit, path)
    path.pop()
  }
}

function descriptionsIn(schema: unknown): Set<string> {
  const texts = new Set<string>()
  eachDescription(schema, (text) => texts.add(text))
  return texts
}

/**
 * The first description that was rewritten in place, and not only moved. A model reads the whole schema, even a part
 * that decides nothing, such as an unused definition.
 */
export function rewrittenDescription(root: string, before: unknown, after: unknown): Draft | undefined {
  const [was, is] = [descriptionsIn(before), descriptionsIn(after)]
  let draft: Draft | undefined
  eachDescription(after, (text, path) => {
    const old = draft || was.has(text) ? undefined : dig(before, ...path)
    if (typeof old !== 'string' || is.has(old)) return
    const location = toLocation(path, root)
    draft = textDraft('description-changed', location, clip(location, 160), old, text)
  })
  return draft
}
