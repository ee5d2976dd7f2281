import { describe, expect, test } from 'vitest'
import { checkTools } from '../../../lib/rules/tools/index.ts'
import { check, EXACT_REVISIONS, faults, JULY, NOVEMBER, request, response } from './support.ts'

const AS_TOOL = { mode: 'tool' } as const
const CITY = { type: 'string', description: 'The name of a city.' }
const TOOL = {
  name: 'get_weather',
  description: 'Returns the current weather in a city.',
  inputSchema: { type: 'object', properties: { city: CITY }, required: ['city'] },
}

const withSchema = (keywords: object) => ({ ...TOOL, inputSchema: { ...TOOL.inputSchema, ...keywords } })
const withCity = (keywords: object) => withSchema({ properties: { city: { ...CITY, ...keywords } } })

const MISTAKES: [object, string][] = [
  [{ ...TOOL, name: undefined }, 'error $.name'],
  [{ ...TOOL, description: null }, 'error $.description'],
  [{ ...TOOL, inputSchema: undefined, input_schema: TOOL.inputSchema }, 'error $.inputSchema'],
  [{ ...TOOL, annotations: { readOnlyHint: 'yes' } }, 'error $.annotations.readOnlyHint'],
  [{ ...TOOL, icons: [{ src: 'icon.png' }] }, 'warning $.icons[0].src'],
  [{ ...TOOL, outputSchema: { type: 'object', required: 'a' } }, 'error $.outputSchema.required'],
  [withSchema({ type: 'array' }), 'error $.inputSchema.type'],
  [withSchema({ required: [1] }), 'error $.inputSchema.required'],
  [withSchema({ properties: { city: 'string' } }), 'error $.inputSchema.properties.city'],
  [withCity({ type: 'text' }), 'error $.inputSchema.properties.city.type'],
  [withCity({ minLength: -1 }), 'error $.inputSchema.properties.city.minLength'],
  [withCity({ enum: [] }), 'warning $.inputSchema.properties.city.enum'],
  [withCity({ pattern: 5 }), 'error $.inputSchema.properties.city.pattern'],
]

describe('tool definitions', () => {
  test.each(EXACT_REVISIONS)('a good one is clean in %s, with unknown extensions too', (revision) => {
    expect(check(withCity({ 'x-widget': { type: 5 } }), revision, AS_TOOL)).toEqual({ verdict: 'pass', findings: [] })
  })

  test.each(MISTAKES)('mistake %# gives one finding, alone and in a list', (tool, fault) => {
    for (const revision of EXACT_REVISIONS) expect(faults(tool, revision, AS_TOOL)).toEqual([fault])
    expect(faults(response({ tools: [{ ...TOOL, name: 'first' }, tool] }), NOVEMBER, { method: 'tools/list' })).toEqual(
      [fault.replace('$', '$.result.tools[1]')],
    )
  })

  test("they get the lint's own findings", () => {
    const tool = { name: 'delete everything', inputSchema: { type: 'object' } }
    const codes = checkTools([tool], { revision: NOVEMBER, profiles: [], mode: 'default' }).map(({ rule }) => rule.code)
    expect(codes).toContain('tool/name-charset')
    expect(
      check(tool, NOVEMBER, AS_TOOL)
        .findings.map(({ code }) => code)
        .sort(),
    ).toEqual(codes.sort())
  })

  test('an output schema need not describe an object from July 2026 on', () => {
    const tool = { ...TOOL, outputSchema: { type: 'array' } }
    expect(faults(tool, NOVEMBER, AS_TOOL)).toEqual(['error $.outputSchema.type'])
    expect(faults(tool, JULY, AS_TOOL)).toEqual([])
  })

  test.each([
    ['format', { format: 'email', default: 'no address' }],
    ['pattern', { pattern: '^(a+)+$', default: `${'a'.repeat(100)}!` }],
    ['$ref', { $ref: 'https://schemas.example/city.json' }],
  ])('%s gets a notice, and is not evaluated', (keyword, keywords) => {
    const { verdict, findings } = check(withCity(keywords), NOVEMBER, AS_TOOL)
    expect(verdict).not.toBe('fail')
    expect(findings.filter(({ code }) => code === 'message/not-checked')).toMatchObject([
      { severity: 'info', location: `$.inputSchema.properties.city.${keyword}` },
    ])
  })

  test('a property that is named like a keyword gets no notice', () => {
    const tool = withSchema({ properties: { city: CITY, pattern: CITY } })
    expect(check(tool, NOVEMBER, AS_TOOL).findings).toEqual([])
  })

  test('another dialect gets a notice, and is not held to 2020-12', () => {
    const tuple = withCity({ type: 'array', items: [CITY] })
    expect(faults(tuple, NOVEMBER, AS_TOOL)).toEqual(['error $.inputSchema.properties.city.items'])
    const labelled = withSchema({ ...tuple.inputSchema, $schema: 'http://json-schema.org/draft-07/schema#' })
    expect(check(labelled, NOVEMBER, AS_TOOL)).toMatchObject({
      verdict: 'pass',
      findings: [{ code: 'message/not-checked', location: '$.inputSchema.$schema' }],
    })
  })

  test('a list, or the wrong mode, is one error', () => {
    expect(faults([TOOL], NOVEMBER, AS_TOOL)).toEqual(['error $'])
    expect(check(TOOL).findings).toMatchObject([{ fix: 'Use the mode "tool".' }])
    expect(check(request('ping'), NOVEMBER, AS_TOOL).findings).toMatchObject([{ fix: 'Use the mode "message".' }])
  })
})
