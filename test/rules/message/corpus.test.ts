import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { toLocation } from '../../../lib/base/json/path.ts'
import { dig, isObject } from '../../../lib/base/json/value.ts'
import type { Revision } from '../../../lib/model/revisions.ts'
import { METHODS, methodIn } from '../../../lib/rules/message/protocol/methods.ts'
import { hasCorpus } from '../../support/needs.ts'
import { mutated, pathsIn, REPLACEMENTS } from './mutate.ts'
import { type MessageKind, messageKinds, readCorpus } from './official-schema.ts'
import { check, EXACT_REVISIONS, faults, JULY, response } from './support.ts'

interface Mutation {
  kind: MessageKind
  location: string
  replacement: unknown
}

/** Where docs/reference/messages.md says that we accept what the schema, or its definition of this kind of message, rejects. */
const LENIENT: Record<string, (mutation: Mutation) => boolean> = {
  'another method or error code makes another kind of message': ({ location, replacement }) =>
    (location === '$.method' && typeof replacement === 'string') ||
    (location === '$.error.code' && Number.isInteger(replacement)),
  'null and fractions are JSON values too': ({ location, replacement }) =>
    (replacement === null || replacement === 0.5) && /(capabilities|metadata).*\.text$/i.test(location),
  'a form may be answered with a fraction': ({ kind, location, replacement }) =>
    replacement === 0.5 &&
    (kind.answers === 'elicitation/create' || location.includes('inputResponses')) &&
    location.endsWith('.content.text'),
  '-32042 need not be an elicitation': ({ kind, location }) =>
    kind.name === 'URLElicitationRequiredError' && /^\$\.error\.data(\.elicitations)?$/.test(location),
}

function errorsIn(message: unknown, revision: Revision, kind: MessageKind) {
  return check(message, revision, { method: kind.answers }).findings.filter(({ severity }) => severity === 'error')
}

function complaintAbout(message: unknown, revision: Revision, mutation: Mutation) {
  const { kind, location, replacement } = mutation
  const errors = errorsIn(message, revision, kind)
  // An object that was replaced, or a result that lost its `task`, can lack several fields at once.
  const isOneMistake = !isObject(replacement) && !Array.isArray(replacement) && location !== '$.result.task'
  if (isOneMistake && errors.length > 1) return `gives ${errors.map((error) => `${error.code} ${error.location}`)}`
  if (errors.length === 0) {
    return kind.accepts(message) || Object.values(LENIENT).some((applies) => applies(mutation)) ? '' : 'is accepted'
  }
  const isNameless = location === '$.result.tools[0].name' && errors[0]?.code === 'tool/name-required'
  return kind.accepts(message) && !isNameless ? `is rejected: ${errors[0]?.message}` : ''
}

/** Tries every replacement at every place of seeded valid messages. A place is tried once for each branch of a union. */
function complaintsAbout(kind: MessageKind, revision: Revision) {
  const complaints: string[] = []
  const tried = new Set<string>()
  for (const message of fc.sample(kind.valid, { seed: 7, numRuns: 60 })) {
    expect(kind.accepts(message), kind.name).toBe(true)
    expect(errorsIn(message, revision, kind), kind.name).toEqual([])
    for (const path of pathsIn(message)) {
      const location = toLocation(path, '$')
      const place = `${location} ${dig(message, ...path.slice(0, -1), 'type')}`
      if (tried.has(place)) continue
      tried.add(place)
      for (const replacement of REPLACEMENTS) {
        const complaint = complaintAbout(mutated(message, path, replacement), revision, { kind, location, replacement })
        if (complaint) complaints.push(`${kind.name}: ${location} = ${JSON.stringify(replacement)} ${complaint}`)
      }
    }
  }
  return complaints
}

describe.skipIf(!hasCorpus())('messages against the corpus of official schemas', () => {
  test('every whole example of 2026-07-28 is clean, with and without its method', () => {
    const examples: Record<string, unknown[]> = readCorpus(`${JULY}-examples`)
    const messages = Object.entries(examples).flatMap(([name, values]) =>
      values.filter((value) => dig(value, 'jsonrpc')).map((value) => ({ name, value })),
    )
    expect(messages.length).toBeGreaterThan(30)
    for (const { name, value } of messages) {
      const method = dig(examples, name.replace('ResultResponse', 'Request'), 0, 'method') as string | undefined
      expect(faults(value, JULY), name).toEqual([])
      expect(faults(value, JULY, { method }), name).toEqual([])
    }
  })

  test('the example tools and results are clean', () => {
    const examples: Record<string, unknown[]> = readCorpus(`${JULY}-examples`)
    for (const tool of examples.Tool ?? []) expect(faults(tool, JULY, { mode: 'tool' })).toEqual([])
    const answers = messageKinds(JULY).filter((kind) => kind.answers)
    for (const { name, answers: method } of answers) {
      for (const result of examples[name.split(' ')[0] as string] ?? []) {
        expect(faults(response(result), JULY, { method }), name).toEqual([])
      }
    }
  })

  describe.each(EXACT_REVISIONS)('%s', (revision) => {
    test('we know exactly the methods that the schema defines', () => {
      const { $defs, definitions = $defs } = readCorpus(revision)
      const official = Object.values(definitions).map((schema) => dig(schema, 'properties', 'method', 'const'))
      const ours = [...METHODS.keys()].filter((name) => methodIn(name, revision))
      expect(new Set(ours)).toEqual(new Set(official.filter(Boolean)))
    })

    test('each mutation of each kind of message gets the verdict of Ajv, and one error at most', () => {
      expect(messageKinds(revision).flatMap((kind) => complaintsAbout(kind, revision))).toEqual([])
    }, 120_000)
  })
})
