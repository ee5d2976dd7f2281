import { type Alias, isAlias, isMap, isScalar, type ParsedNode, type Scalar, type YAMLMap, type YAMLSeq } from 'yaml'
import type { Path } from '../json/path.ts'
import { LIMITS, MIB } from '../limits.ts'
import { quote, thousands } from '../text.ts'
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
export interface YamlEntry {
  value: unknown
  start: number
  end: number
  /** How a scalar is written. */
  style?: Scalar['type']
  keyOffset?: number
  keyEnd?: number
  children?: Map<string, YamlEntry> | YamlEntry[]
  values: number
  characters: number
  depth: number
}

const MAX_FLAWS = 1000

class Refusal extends Error {
  readonly failure: ParseFailure

  constructor(failure: ParseFailure) {
    super(failure.message)
    this.failure = failure
  }
}

function entryOf(value: unknown, node: ParsedNode | null): YamlEntry {
  const [start = 0, end = 0] = node?.range ?? []
  const characters = typeof value === 'string' ? value.length : 0
  const style = isScalar(node) ? node.type : undefined
  return {
    value,
    start,
    end,
    style,
    keyOffset: undefined,
    keyEnd: undefined,
    children: undefined,
    values: 1,
    characters,
    depth: 0,
  }
}

function include(parent: YamlEntry, child: YamlEntry): void {
  parent.values += child.values
  parent.characters += child.characters
  parent.depth = Math.max(parent.depth, child.depth + 1)
}

/** Turns a syntax tree into plain values. An alias shares its anchor's value, so its cost is counted, never paid. */
class ValueBuilder {
  readonly flaws: YamlFlaw[] = []
  /** Null while the anchor's own value is being read. */
  private readonly anchors = new Map<string, YamlEntry | null>()
  private readonly path: (string | number)[] = []
  private readonly readScalar: ScalarReader
  private values = 0
  private characters = 0

  constructor(readScalar: ScalarReader) {
    this.readScalar = readScalar
  }

  read(node: ParsedNode | null, place: ScalarPlace): YamlEntry {
    if (!node) return entryOf(null, null)
    if (isAlias(node)) return this.charge(node, this.readAlias(node))
    if (node.anchor) this.anchors.set(node.anchor, null)
    const entry = isScalar(node) ? this.readLeaf(node, place) : this.readCollection(node)
    if (node.anchor && !this.anchors.get(node.anchor)) this.anchors.set(node.anchor, entry)
    return entry
  }

  private flag(kind: YamlFlaw['kind'], node: ParsedNode, flaw: Pick<YamlFlaw, 'message' | 'fix'>, key?: string): void {
    if (this.flaws.length === MAX_FLAWS) return
    this.flaws.push({ kind, path: this.path.concat(key ?? []), offset: node.range[0], ...flaw })
  }

  private charge(node: ParsedNode, entry: YamlEntry): YamlEntry {
    this.values += entry.values
    this.characters += entry.characters
    let excess: string | undefined
    if (this.path.length + entry.depth > LIMITS.nesting) excess = TOO_DEEP
    else if (this.values > YAML_LIMITS.values) {
      excess = `passes the limit of ${thousands(YAML_LIMITS.values)} values, counting what aliases repeat`
    } else if (this.characters > YAML_LIMITS.characters) {
      excess = `passes the limit of ${YAML_LIMITS.characters / MIB} MiB, counting what aliases repeat`
    }
    if (excess) throw new Refusal(pastLimit(node.range[0], excess))
    return entry
  }

  private readAlias(node: Alias.Parsed): YamlEntry {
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

  private readLeaf(node: Scalar.Parsed, place: ScalarPlace): YamlEntry {
    const { value, flaw } = this.readScalar(node, place)
    if (flaw) this.flag(place.isKey ? 'key' : 'value', node, flaw, place.isKey ? node.source : undefined)
    return this.charge(node, entryOf(value, node))
  }

  private readCollection(node: YAMLMap.Parsed | YAMLSeq.Parsed): YamlEntry {
    const entry = entryOf(null, node)
    entry.depth = 1
    this.charge(node, entry)
    if (isMap(node)) {
      const children = new Map<string, YamlEntry>()
      this.readPairs(node, entry, children)
      entry.children = children
      entry.value = Object.fromEntries(Array.from(children, ([key, child]) => [key, child.value]))
    } else {
      entry.children = node.items.map((item, index) => this.readChild(entry, index, item, !!node.flow))
      entry.value = entry.children.map(({ value }) => value)
    }
    // The nodes are let go as they are read, so that the tree and its values are never both whole in memory.
    node.items = []
    return entry
  }

  private readChild(parent: YamlEntry, key: string | number, node: ParsedNode | null, inFlow: boolean): YamlEntry {
    this.path.push(key)
    const child = this.read(node, { isKey: false, inFlow })
    this.path.pop()
    include(parent, child)
    return child
  }

  private readPairs(map: YAMLMap.Parsed, entry: YamlEntry, children: Map<string, YamlEntry>): void {
    const inFlow = !!map.flow
    let merged: [key: ParsedNode, value: YamlEntry] | undefined
    for (const { key: keyNode, value } of map.items) {
      const key = this.readKey(map, keyNode)
      if (key === undefined) continue
      entry.characters += key.length
      const child = this.readChild(entry, key, value, inFlow)
      child.keyOffset = keyNode.range[0]
      child.keyEnd = keyNode.range[1]
      const isMerge = key === '<<' && isScalar(keyNode) && keyNode.type === 'PLAIN'
      if (isMerge ? merged : children.has(key)) {
        const flaw = { message: `The key ${quote(key, 40)} appears twice in one mapping.`, fix: 'Remove one of them.' }
        this.flag('duplicate-key', keyNode, flaw, key)
      } else if (isMerge) merged = [keyNode, child]
      else children.set(key, child)
    }
    if (merged) this.merge(...merged, children)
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

  private merge(key: ParsedNode, merged: YamlEntry, children: Map<string, YamlEntry>): void {
    const sources = Array.isArray(merged.children) ? merged.children : [merged]
    for (const source of sources) {
      if (!(source.children instanceof Map)) {
        const flaw = { message: 'The merge key "<<" takes a mapping or a list of mappings.', fix: 'Merge a mapping.' }
        this.flag('value', key, flaw, '<<')
        return
      }
      for (const [name, child] of source.children) if (!children.has(name)) children.set(name, child)
    }
  }
}

export function buildValues(
  node: ParsedNode | null,
  readScalar: ScalarReader,
): { ok: true; root: YamlEntry; flaws: YamlFlaw[] } | ParseFailure {
  const builder = new ValueBuilder(readScalar)
  try {
    return { ok: true, root: builder.read(node, { isKey: false, inFlow: false }), flaws: builder.flaws }
  } catch (error) {
    if (error instanceof Refusal) return error.failure
    throw error
  }
}
