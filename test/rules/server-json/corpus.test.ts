import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import formats from 'ajv-formats'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import type { Path } from '../../../lib/base/json/path.ts'
import { dig } from '../../../lib/base/json/value.ts'
import { toFinding } from '../../../lib/model/finish.ts'
import { checkServerJson, looksLikeServerJson } from '../../../lib/rules/server-json/index.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'

const read = (...path: string[]) => JSON.parse(readFileSync(join(CORPUS, ...path), 'utf8'))
const manifests = () =>
  readdirSync(join(CORPUS, 'server-json')).map((file) => ({ file, value: read('server-json', file) }))
const errorsOf = (value: unknown) =>
  checkServerJson(value)
    .map((problem) => toFinding(problem))
    .filter(({ severity }) => severity === 'error')

function pathsIn(value: unknown, path: Path = []): Path[] {
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value)
    .slice(0, Array.isArray(value) ? 3 : undefined)
    .flatMap(([key, item]) => [[...path, key], ...pathsIn(item, [...path, key])])
}

const REPLACEMENTS = [
  ...[undefined, null, true, 7, [], {}, ['any'], [1], [{}], { type: 'stdio' }, { a: {} }, { a: 1 }],
  ...[
    '',
    ' ',
    'latest',
    'sse',
    'stdio',
    'named',
    'positional',
    'dark',
    'a/b',
    'https://example.com/a',
    'https://example.com/a b',
    'https://example.com/%zz',
  ],
  ...[100, 101, 256].map((length) => 'a'.repeat(length)),
]
const KEYS = [
  'value',
  'valueHint',
  'default',
  'choices',
  'variables',
  'isRepeated',
  'format',
  'headers',
  'url',
  'fileSha256',
  'title',
  '_meta',
  'id',
  'sizes',
  'placeholder',
]

describe.skipIf(!hasCorpus())('the server.json corpus', () => {
  it('is recognised, and its only error is a package without a transport', () => {
    expect(manifests().filter(({ value }) => !looksLikeServerJson(value))).toEqual([])
    const errors = manifests().flatMap(({ file, value }) => errorsOf(value).map(({ pointer }) => `${file} ${pointer}`))
    expect(errors).toEqual(['exa-labs__exa-mcp-server.json /packages/0/transport'])
  })

  it('gets the verdicts of Ajv with the official schema when mutated', () => {
    const validate = formats.default(new Ajv({ strict: false })).compile(read('server.schema.json'))
    const valid = manifests().filter(({ value }) => value.$schema.includes('2025-12-11'))
    const verdicts = { valid: 0, invalid: 0 }
    const mutation = fc.tuple(
      fc.constantFrom(...valid),
      fc.nat(),
      fc.option(fc.constantFrom(...KEYS), { freq: 2 }),
      fc.constantFrom(...REPLACEMENTS),
    )
    for (const [{ file, value }, pick, sibling, replacement] of fc.sample(mutation, {
      seed: 6,
      numRuns: 4000,
      unbiased: true,
    })) {
      const copy = structuredClone(value)
      const paths = pathsIn(copy)
      const path = paths[pick % paths.length] as Path
      const key = sibling ?? (path.at(-1) as string)
      Object.assign(dig(copy, ...path.slice(0, -1)) as object, { [key]: replacement })
      const mutant = JSON.parse(JSON.stringify(copy))
      const errors = errorsOf(mutant)
      const label = `${file} ${path.slice(0, -1).join('/')}/${key} = ${JSON.stringify(replacement)}`
      const accepted = validate(mutant)
      verdicts[accepted ? 'valid' : 'invalid']++
      if (accepted)
        expect
          .soft(
            errors.filter(({ code }) => code === 'server-json/schema'),
            label,
          )
          .toEqual([])
      else expect.soft(errors, label).not.toEqual([])
    }
    expect(Math.min(verdicts.valid, verdicts.invalid)).toBeGreaterThan(1000)
  }, 120_000)
})
