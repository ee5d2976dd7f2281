import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import { CORPUS, hasCorpus } from '../support/needs.ts'
import { withTools } from './snapshots.ts'

const toolsOf = (file) => JSON.parse(readFileSync(join(CORPUS, 'tools', file), 'utf8')).tools

function releases(name, from, to) {
  const [before, after] = [toolsOf(`${name}@${from}.json`), toolsOf(`${name}@${to}.json`)]
  const comparison = compare({ before: withTools(before), after: withTools(after) })
  const named = (kind) => comparison.changes.filter((c) => c.kind === kind).map((c) => `${c.subject} ${c.path}`.trim())
  const shared = before.flatMap((old) => after.filter(({ name }) => name === old.name).map((next) => [old, next]))
  return { ...comparison, named, shared }
}

/** What a plain reading of two files finds at their top level. */
function expectTopLevelFacts({ named, shared }) {
  const where = (test) => shared.filter(([old, next]) => test(old, next)).map(([{ name }]) => name)
  const subjects = (kind, path) => named(kind).flatMap((text) => (text.endsWith(` ${path}`) ? text.split(' ')[0] : []))
  expect(subjects('description-changed', 'description')).toEqual(
    where((a, b) => a.description !== b.description).sort(),
  )
  expect(subjects('tool-no-longer-read-only', 'annotations.readOnlyHint')).toEqual(
    where((a, b) => a.annotations?.readOnlyHint && !b.annotations?.readOnlyHint).sort(),
  )
  const onlyIn = (own, other) =>
    Object.keys(own.inputSchema.properties)
      .filter((key) => !(key in other.inputSchema.properties))
      .map((key) => `${own.name} inputSchema.properties.${key}`)
  const topLevel = (...kinds) => kinds.flatMap(named).filter((text) => !text.includes('.items.'))
  expect(topLevel('parameter-removed').sort()).toEqual(shared.flatMap(([a, b]) => onlyIn(a, b)).sort())
  expect(topLevel('optional-parameter-added', 'required-parameter-added').sort()).toEqual(
    shared.flatMap(([a, b]) => onlyIn(b, a)).sort(),
  )
  expect([...named('input-unclassified'), ...named('output-unclassified')]).toEqual([])
}

function backwards(value, key = '') {
  if (Array.isArray(value)) {
    const items = value.map((item) => backwards(item))
    return ['', 'required', 'enum', 'anyOf', 'oneOf', 'type'].includes(key) ? items.reverse() : items
  }
  if (typeof value !== 'object' || value === null || key === 'default') return value
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([name, item]) => [name, backwards(item, name)]),
  )
}

describe.skipIf(!hasCorpus())('the corpus', () => {
  it('has a filesystem release whose one break is a new minItems', () => {
    const pair = releases('modelcontextprotocol__server-filesystem', '2025.3.28', '2026.8.31')
    expectTopLevelFacts(pair)
    expect(pair.diff.tools).toMatchObject({
      added: ['list_directory_with_sizes', 'read_media_file', 'read_text_file'],
      removed: [],
    })
    expect(pair.changes.filter(({ impact }) => impact === 'breaking')).toMatchObject([
      {
        kind: 'input-narrowed',
        subject: 'read_multiple_files',
        path: 'inputSchema.properties.paths.minItems',
        after: 1,
      },
    ])
    expect(pair.named('output-schema-added')).toHaveLength(11)
  })

  it('has a playwright release that renames ref to target', () => {
    const pair = releases('playwright__mcp', '0.0.41', '0.0.86')
    expectTopLevelFacts(pair)
    expect(pair.named('tool-removed')).toEqual(['browser_install'])
    expect(pair.named('tool-added')).toEqual(['browser_find', 'browser_network_request'])
    expect(pair.named('destructive-tool-added')).toEqual([
      'browser_drop',
      'browser_emulate_media',
      'browser_run_code_unsafe',
    ])
    expect(pair.named('parameter-removed')).toContain(
      'browser_fill_form inputSchema.properties.fields.items.properties.ref',
    )
    expect(pair.named('required-parameter-added')).toContain('browser_click inputSchema.properties.target')
    expect(pair.named('input-widened')).toEqual(['browser_take_screenshot inputSchema.properties.type.enum'])
    expect(pair.named('input-narrowed')).toEqual([])
  })

  it('changes nothing by any order, and only by what is added to it', () => {
    for (const file of readdirSync(join(CORPUS, 'tools'))) {
      const [before, after] = [toolsOf(file), backwards(toolsOf(file))]
      expect(compare({ before: withTools(before), after: withTools(after) }).changes, file).toEqual([])
      for (const { inputSchema } of after)
        inputSchema.properties = { ...inputSchema.properties, zz: { type: 'string' } }
      const { changes } = compare({ before: withTools(before), after: withTools(after) })
      expect(
        changes.map(({ kind }) => kind),
        file,
      ).toEqual(before.map(() => 'optional-parameter-added'))
    }
  })
})
