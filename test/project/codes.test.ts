import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { RULE_EXAMPLES } from '../../lib/format/rule-examples.ts'
import type { Rule } from '../../lib/model/rule.ts'
import released from '../fixtures/released-codes.json'
import { ROOT } from '../support/needs.ts'

it('keeps every released code, with its severity', () => {
  expect(Object.fromEntries(ALL_RULES.map(({ code, severity }) => [code, severity]))).toMatchObject(released)
})

it('gives no two rules the same code', () => {
  expect(new Set(ALL_RULES.map(({ code }) => code)).size).toBe(ALL_RULES.length)
})

it('has an example, a test or a fixture that names each code', () => {
  const folder = join(ROOT, 'test')
  // test/fixtures holds the list of released codes and old stored data, which exercise no rule.
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /\.(tsx?|json)$/.test(path) && !path.startsWith('fixtures'))
    .map((path) => ({ path, text: readFileSync(join(folder, path), 'utf8') }))
  // A family's own tests may leave the prefix out, as in 'name-length'.
  const isNamed = ({ code, family }: Rule) => {
    const full = new RegExp(`${code}(?![\\w-])`)
    const short = new RegExp(`['"\`](?:(?:error|warning|info) )?${code.replace(`${family}/`, '')}(?![\\w-])`)
    return files.some(({ path, text }) => full.test(text) || (path.includes(family) && short.test(text)))
  }
  expect(ALL_RULES.filter((rule) => !RULE_EXAMPLES.has(rule.code) && !isNamed(rule)).map(({ code }) => code)).toEqual(
    [],
  )
})
