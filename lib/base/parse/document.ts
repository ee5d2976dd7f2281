import type { Path } from '../json/path.ts'

/** A parsed file that knows where each of its values stands in the text. */
export interface ParsedDocument {
  value: unknown
  /** The offset of the value at a path, or of its key. For an absent path, that of the nearest existing ancestor. */
  offsetOf(path: Path, part?: 'key' | 'value'): number
  /**
   * How much text a finding marks from that offset on: up to the end of a scalar, or just the key of a list or an
   * object, whose contents may be sound. It is 0 for an absent path, and for the whole document.
   */
  lengthOf(path: Path, part?: 'key' | 'value'): number
}

export interface ParseFailure {
  ok: false
  offset: number
  /** A whole sentence that names the cause. It never quotes the text, which may hold a secret. */
  message: string
  fix?: string
  /** The causes that some caller treats in its own way. */
  cause?: 'limit' | 'comment' | 'trailing-comma' | 'curly-quote' | 'odd-space' | 'escape' | 'syntax'
  /** The value that was being read. */
  path?: Path
}

export type Parsed = { ok: true; document: ParsedDocument } | ParseFailure

/** Where a parser found a key and its value. */
export interface Extent {
  key: number
  /** Undefined for an item of a list. */
  keyEnd?: number
  value: number
  /** Undefined for a list or an object. */
  scalarEnd?: number
}

/** The answer of `lengthOf` for a value that is there. */
export function markedLength({ key, keyEnd = key, value, scalarEnd }: Extent, part: 'key' | 'value'): number {
  return part === 'key' ? (scalarEnd ?? keyEnd) - key : (scalarEnd ?? value) - value
}

/** The node at a path, or its nearest existing ancestor. */
export function nearestNode<Node>(
  root: Node,
  path: Path,
  childOf: (node: Node, key: string) => Node | undefined,
): { node: Node; exact: boolean } {
  let node = root
  for (const key of path) {
    const child = childOf(node, String(key))
    if (!child) return { node, exact: false }
    node = child
  }
  return { node, exact: true }
}
