import type { Path } from '../json/path.ts'

/** A parsed file that knows where each of its values stands in the text. */
export interface ParsedDocument {
  value: unknown
  /** The offset of the value at a path, or of its key. For an absent path, that of the nearest existing ancestor. */
  offsetOf(path: Path, part?: 'key' | 'value'): number
}

export interface ParseFailure {
  ok: false
  offset: number
  /** A whole sentence that names the cause. It never quotes the text, which may hold a secret. */
  message: string
  fix?: string
  /** The causes that some caller treats in its own way. */
  cause?: 'limit' | 'comment' | 'trailing-comma' | 'curly-quote' | 'escape' | 'syntax'
  /** The value that was being read. */
  path?: Path
}

export type Parsed = { ok: true; document: ParsedDocument } | ParseFailure

/** The node at a path, or its nearest existing ancestor. */
export function nearestNode<Node>(
  root: Node,
  path: Path,
  childOf: (node: Node, key: string) => Node | undefined,
): Node {
  let node = root
  for (const key of path) {
    const child = childOf(node, String(key))
    if (!child) break
    node = child
  }
  return node
}
