import { groupBy } from '../base/collections.ts'
import { dig, objectOf, stringOrNull } from '../base/json/value.ts'
import { folded } from '../base/spelling.ts'
import { wordsOf } from '../model/tool-verbs.ts'
import { comparableFromToolList } from './comparable-snapshot.ts'
import { differenceOf } from './compare.ts'
import type { Change, ChangeKind } from './types.ts'
import { canonical } from './values.ts'

/** A removal and an addition that look like one thing under a new name. It is a guess, so only a changelog uses it. */
export interface Rename {
  noun: 'tool' | 'parameter' | 'output field'
  removed: Change
  added: Change
  from: string
  to: string
}

const KINDS: Record<Rename['noun'], { removed: ChangeKind; added: ChangeKind[] }> = {
  tool: { removed: 'tool-removed', added: ['tool-added', 'destructive-tool-added'] },
  parameter: { removed: 'parameter-removed', added: ['required-parameter-added', 'optional-parameter-added'] },
  'output field': { removed: 'output-field-removed', added: ['output-field-added'] },
}

/** The share of words that two descriptions of one thing have in common, at the least. */
const MIN_LIKENESS = 0.7
/** Past this many pairs, only those with the same description are tried, so that time grows with the input. */
const MAX_PAIRS = 10_000
const MAX_DESCRIPTION_LENGTH = 2000
const FILLER = new Set('a an and are as be by for from if in is it of on or that the this to with'.split(' '))
const LAST_KEY = /(?:\.([\w$]+)|\[("(?:[^"\\]|\\.)*")\])$/

interface Candidate {
  change: Change
  name: string
  /** The place that it must share with its counterpart. */
  parent: string
  type: string
  nameWords: Set<string>
  description: Set<string>
  /** The names of its own parameters or properties. */
  members: Set<string>
}

function candidateOf(change: Change): Candidate {
  const { subjectType, subject, path } = change
  const definition = change.before ?? change.after
  const [last = '', plain, quoted = '""'] = LAST_KEY.exec(path) ?? []
  const name: string = path ? (plain ?? JSON.parse(quoted)) : subject
  const text = (stringOrNull(dig(definition, 'description')) ?? '').slice(0, MAX_DESCRIPTION_LENGTH).toLowerCase()
  return {
    change,
    name,
    parent: path ? JSON.stringify([subjectType, subject, path.slice(0, -last.length)]) : '',
    type: canonical(dig(definition, 'type'), () => true),
    nameWords: new Set(wordsOf(name)),
    description: new Set(text.match(/[\p{L}\p{N}]+/gu)?.filter((word) => !FILLER.has(word))),
    members: new Set(Object.keys(objectOf(dig(path ? definition : dig(definition, 'inputSchema'), 'properties')))),
  }
}

/** From 0 for nothing in common, to 1 for the same words. */
function likeness(a: Set<string>, b: Set<string>): number {
  const [fewer, more] = a.size < b.size ? [a, b] : [b, a]
  let shared = 0
  for (const word of fewer) if (more.has(word)) shared++
  return shared && (2 * shared) / (a.size + b.size)
}

/** How sure it is that two are one thing. Zero if they are not. */
function scoreOf(old: Candidate, next: Candidate): number {
  if (old.type !== next.type) return 0
  if (folded(old.name) === folded(next.name)) return 4
  const [name, description] = [likeness(old.nameWords, next.nameWords), likeness(old.description, next.description)]
  const members = old.members.size + next.members.size === 0 ? 1 : likeness(old.members, next.members)
  // Without descriptions, one name must extend the other, as `repo_path` does `path`. `get_user` and `delete_user` differ.
  const isUndescribed = old.description.size + next.description.size === 0
  const extendsName = [old, next].some(({ nameWords }) =>
    [...nameWords].every((word) => old.nameWords.has(word) && next.nameWords.has(word)),
  )
  const isAlike = isUndescribed ? name > 0 && extendsName : description >= MIN_LIKENESS
  return isAlike && (members >= 0.5 || description === 1) ? name + description + members : 0
}

type Pair = [old: Candidate, next: Candidate]

const isRemoval = ({ change }: Candidate): boolean => change.kind.endsWith('-removed')

/** The pairs in which each is the other's one best match. Two that match equally well leave it open. */
function bestPairs(group: Candidate[], score: typeof scoreOf): Pair[] {
  const [gone, come] = [group.filter(isRemoval), group.filter((candidate) => !isRemoval(candidate))]
  if (gone.length * come.length > MAX_PAIRS) {
    const alike = groupBy(group, ({ description }) => [...description].join(' '))
    return alike.size > 1 ? [...alike.values()].flatMap((part) => bestPairs(part, score)) : []
  }
  const best = new Map<Candidate, { score: number; other?: Candidate }>()
  const offer = (own: Candidate, other: Candidate, value: number): void => {
    const known = best.get(own)?.score ?? 0
    if (value >= known) best.set(own, { score: value, other: value > known ? other : undefined })
  }
  for (const old of gone) {
    for (const next of come) {
      const value = score(old, next)
      offer(old, next, value)
      offer(next, old, value)
    }
  }
  return gone.flatMap((old): Pair[] => {
    const next = best.get(old)?.other
    return next && best.get(next)?.other === old ? [[old, next]] : []
  })
}

function pairsAmong(candidates: Candidate[]): Pair[] {
  const pairsBy = (some: Candidate[], score: typeof scoreOf): Pair[] =>
    [...groupBy(some, ({ parent }) => parent).values()].flatMap((group) => bestPairs(group, score))
  const sure = pairsBy(candidates, scoreOf)
  // A parameter that was renamed in one tool is renamed in another too, even if its description there was rewritten.
  const keyOf = (...pair: Pair): string => JSON.stringify(pair.map(({ name, type }) => [name, type]))
  const [known, taken] = [new Set(sure.map((pair) => keyOf(...pair))), new Set(sure.flat())]
  const left = candidates.filter((candidate) => !taken.has(candidate))
  return known.size === 0 ? [] : sure.concat(pairsBy(left, (old, next) => Number(known.has(keyOf(old, next)))))
}

export function renamesIn(changes: readonly Change[]): Rename[] {
  return (Object.keys(KINDS) as Rename['noun'][]).flatMap((noun) => {
    const own = changes.filter(({ kind }) => kind === KINDS[noun].removed || KINDS[noun].added.includes(kind))
    return pairsAmong(own.map(candidateOf)).map(([old, next]) => ({
      noun,
      removed: old.change,
      added: next.change,
      from: old.name,
      to: next.name,
    }))
  })
}

/** What else changed in a renamed thing, under its new name. A rename must not hide a rewritten description. */
export function changesWithin({ noun, removed, added, to }: Rename): Change[] {
  if (added.subjectType !== 'tool') return []
  const sideOf = (definition: unknown): ReturnType<typeof comparableFromToolList> => {
    const schema = { type: 'object', properties: { [to]: definition } }
    const tool =
      noun === 'tool' ? objectOf(definition) : { [noun === 'parameter' ? 'inputSchema' : 'outputSchema']: schema }
    return comparableFromToolList([{ ...tool, name: added.subject }], true)
  }
  return differenceOf(sideOf(removed.before), sideOf(added.after)).changes
}
