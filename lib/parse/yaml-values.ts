import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml'
import type { Path } from '../json/path.ts'
import { isObject } from '../json/value.ts'
import { LIMITS, MIB } from '../limits.ts'
import { quote } from '../text.ts'
import type { ParseFailure } from './document.ts'
import { pastLimit, TOO_DEEP, YAML_LIMITS } from './yaml-syntax.ts'

/** A fault that leaves the rest of the document readable. */
export interface YamlFlaw {
  kind: 'duplicate-key' | 'key' | 'value'
  path: Path
  offset: number
  message: string
  fix?: string
}

export interface ScalarReading {
  value: unknown
  flaw?: Pick<YamlFlaw, 'message' | 'fix'>
}

export type ScalarPlace = { isKey: boolean; inFlow: boolean }

/** Gives a scalar the meaning that another program's YAML library gives it. */
export type ScalarReader = (scalar: Scalar.Parsed, place: ScalarPlace) => ScalarReading

/** A value, where it is written, and its extent with every alias written out. */
export interface Entry {
  value: unknown
  node: ParsedNode | null
  keyOffset?: number
  children?: Map<string, Entry>
  values: number
  characters: number
  depth: number
}

const MOST_FLAWS = 1000

class Refusal extends Error {
  readonly failure: ParseFailure

  constructor(failure: ParseFailure) {
    super(failure.message)
    this.failure = failure
  }
}

function leaf(value: unknown, node: ParsedNode | null): Entry {
  return { value, node, values: 1, characters: typeof value === 'string' ? value.length : 0, depth: 0 }
}

function include(parent: Entry, child: Entry): void {
  parent.values += child.values
  parent.characters += child.characters
  parent.depth = Math.max(parent.depth, child.depth + 1)
}

/** Turns a syntax tree into plain values. An alias shares its anchor's value, so its cost is counted, never paid. */
class ValueBuilder {
  readonly flaws: YamlFlaw[] = []
  /** Null while the anchor's own value is being read. */
  private readonly anchors = new Map<string, Entry | null>()
  private readonly path: (string | number)[] = []
  private readonly readScalar: ScalarReader
  private values = 0
  private characters = 0

  constructor(readScalar: ScalarReader) {
    this.readScalar = readScalar
  }

  read(node: ParsedNode | null, place: ScalarPlace): Entry {
    if (!node) return leaf(null, null)
    if (isAlias(node)) return this.charge(node, this.readAlias(node))
    if (node.anchor) this.anchors.set(node.anchor, null)
    const entry = isScalar(node) ? this.readLeaf(node, place) : this.readCollection(node)
    if (node.anchor && !this.anchors.get(node.anchor)) this.anchors.set(node.anchor, entry)
    return entry
  }

  private flag(kind: YamlFlaw['kind'], node: ParsedNode, flaw: Pick<YamlFlaw, 'message' | 'fix'>, key?: string): void {
    if (this.flaws.length === MOST_FLAWS) return
    this.flaws.push({ kind, path: this.path.concat(key ?? []), offset: node.range[0], ...flaw })
  }

  private charge(node: ParsedNode, entry: Entry): Entry {
    this.values += entry.values
    this.characters += entry.characters
    let excess: string | undefined
    if (this.path.length + entry.depth > LIMITS.nesting) excess = TOO_DEEP
    else if (this.values > YAML_LIMITS.values) {
      excess = `passes the limit of ${YAML_LIMITS.values.toLocaleString('en-US')} values, counting what aliases repeat`
    } else if (this.characters > YAML_LIMITS.characters) {
      excess = `passes the limit of ${YAML_LIMITS.characters / MIB} MiB, counting what aliases repeat`
    }
    if (excess) throw new Refusal(pastLimit(node.range[0], excess))
    return entry
  }

  private readAlias(node: Alias.Parsed): Entry {
    const entry = this.anchors.get(node.source)
    if (entry) return { ...entry }
    const cause = entry === null ? 'stands inside the value that it names' : 'names no anchor above it'
    throw new Refusal({
      ok: false,
      cause: 'syntax',
      offset: node.range[0],
      path: [...this.path],
      message: `The text is not valid YAML: an alias ${cause}.`,
      fix: 'Define the anchor first, or put the value in quotes if its "*" is plain text.',
    })
  }

  private readLeaf(node: Scalar.Parsed, place: ScalarPlace): Entry {
    const { value, flaw } = this.readScalar(node, place)
    if (flaw) this.flag(place.isKey ? 'key' : 'value', node, flaw, place.isKey ? node.source : undefined)
    return this.charge(node, leaf(value, node))
  }

  private readCollection(node: YAMLMap.Parsed | YAMLSeq.Parsed): Entry {
    const children = new Map<string, Entry>()
    const entry = this.charge(node, { value: null, node, children, values: 1, characters: 0, depth: 1 })
    if (isMap(node)) {
      this.readPairs(node, entry, children)
      entry.value = Object.fromEntries(Array.from(children, ([key, child]) => [key, child.value]))
    } else {
      entry.value = node.items.map((item, index) => {
        const child = this.readChild(entry, index, item, !!node.flow)
        children.set(String(index), child)
        return child.value
      })
    }
    return entry
  }

  private readChild(parent: Entry, key: string | number, node: ParsedNode | null, inFlow: boolean): Entry {
    this.path.push(key)
    const child = this.read(node, { isKey: false, inFlow })
    this.path.pop()
    include(parent, child)
    return child
  }

  private readPairs(map: YAMLMap.Parsed, entry: Entry, children: Map<string, Entry>): void {
    const inFlow = !!map.flow
    let merged: Entry | undefined
    for (const { key: keyNode, value } of map.items) {
      const key = this.readKey(map, keyNode)
      if (key === undefined) continue
      entry.characters += key.length
      const child = this.readChild(entry, key, value, inFlow)
      child.keyOffset = keyNode.range[0]
      const isMerge = key === '<<' && isScalar(keyNode) && keyNode.type === 'PLAIN'
      if (isMerge ? merged : children.has(key)) {
        const flaw = { message: `The key ${quote(key, 40)} appears twice in one mapping.`, fix: 'Remove one of them.' }
        this.flag('duplicate-key', keyNode, flaw, key)
      } else if (isMerge) merged = child
      else children.set(key, child)
    }
    if (merged) this.merge(map, merged, children)
  }

  private readKey(map: YAMLMap.Parsed, node: ParsedNode): string | undefined {
    const isCollection = !isScalar(node) && !isAlias(node)
    const key = isCollection ? undefined : this.read(node, { isKey: true, inFlow: !!map.flow })
    if (key && !key.children) return String(key.value)
    const unquoted = {
      message: 'A value that starts with "{{" and has no quotes is read as a mapping inside a mapping, not as text.',
      fix: 'Put the whole value in quotes.',
    }
    const other = { message: 'A key is itself a list or a mapping.', fix: 'Use text as the key.' }
    if (map.flow && isMap(node)) this.flag('key', map, unquoted)
    else this.flag('key', node, other)
    return undefined
  }

  private merge(map: YAMLMap.Parsed, merged: Entry, children: Map<string, Entry>): void {
    const sources = Array.isArray(merged.value) ? (merged.children?.values() ?? []) : [merged]
    for (const source of sources) {
      if (!isObject(source.value)) {
        const flaw = { message: 'The merge key "<<" takes a mapping or a list of mappings.', fix: 'Merge a mapping.' }
        this.flag('value', source.node ?? map, flaw, '<<')
        return
      }
      for (const [key, child] of source.children ?? []) if (!children.has(key)) children.set(key, child)
    }
  }
}

export function buildValues(
  node: ParsedNode | null,
  readScalar: ScalarReader,
): { ok: true; root: Entry; flaws: YamlFlaw[] } | ParseFailure {
  const builder = new ValueBuilder(readScalar)
  try {
    return { ok: true, root: builder.read(node, { isKey: false, inFlow: false }), flaws: builder.flaws }
  } catch (error) {
    if (error instanceof Refusal) return error.failure
    throw error
  }
}
