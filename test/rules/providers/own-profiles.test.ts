import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { BUILT_IN_PROFILES, resolveProfiles } from '../../../lib/rules/providers/index.ts'
import { ROOT } from '../../support/needs.ts'
import { alarms, check, nested, open, summary, text, tool } from '../tools/support.ts'

const foreign = (fields) => ({ id: 'acme', kind: 'mcp-host', verified: true, ...fields })
const against = (fields, more = {}) => ({ targets: ['acme'], profiles: [foreign(fields)], ...more })
const param = (a) => [tool({ inputSchema: open({ a }) })]
const ids = (choice) => resolveProfiles(choice).map(({ id }) => id)

function refusal(choice) {
  try {
    resolveProfiles(choice)
  } catch (error) {
    return error.findings[0]
  }
}

describe('choosing profiles', () => {
  it('takes each target once, and a profile of its own only when asked', () => {
    expect(ids({ targets: ['openai', 'openai'], profiles: [foreign()] })).toEqual(['openai'])
    expect(ids({ portable: true, profiles: { acme: { constraints: [] } } })).toEqual(['generic-strict', 'acme'])
  })

  it('lets a profile replace a built-in one', () => {
    expect(alarms([tool({ name: 'a.b' })], { targets: ['openai'], profiles: [foreign({ id: 'openai' })] })).toEqual([])
  })

  it('names the known targets', () => {
    expect(refusal({ targets: ['constructor'] })).toMatchObject({
      code: 'VAL-230',
      message: expect.stringContaining('anthropic, openai'),
    })
  })

  it.each([
    ['text', 'profiles'],
    [[null], 'profiles[0]'],
    [[foreign({ toolName: { pattern: '(' } })], 'profiles[0].toolName.pattern'],
    [[foreign({ toolName: { maxLenght: 3 } })], 'profiles[0].toolName'],
    [{ acme: { constraints: [{ kind: 'depth', evidence: 'observed' }] } }, 'profiles.acme.constraints[0].max'],
  ])('names the bad field of %j', (profiles, location) => {
    expect(refusal({ profiles })).toMatchObject({ code: 'VAL-231', location })
  })

  it('reads every built-in profile back from JSON', () => {
    const profiles = JSON.parse(JSON.stringify(BUILT_IN_PROFILES))
    expect(resolveProfiles({ targets: profiles.map(({ id }) => id), profiles })).toEqual(BUILT_IN_PROFILES)
  })

  it('reads the example in the manual', () => {
    const manual = readFileSync(join(ROOT, 'docs/reference/providers.md'), 'utf8')
    const profile = JSON.parse(/```json\n([^`]+)```/.exec(manual)[1])
    expect(alarms([tool({ name: 'Find' })], { targets: [profile.id], profiles: [profile] })).toEqual([
      'error provider/name-pattern /0/name',
    ])
  })
})

describe("profiles in mcpconform's format", () => {
  // biome-ignore format: one case a line
  it.each([
    ['name-pattern', { toolName: { pattern: '^[a-z]+(-[a-z]+)*$' } }, { toolName: { pattern: '^[a-z]+(_[a-z]+)*$' } }, [tool()]],
    ['name-length', { toolName: { maxLength: 9 } }, { toolName: { maxLength: null } }, [tool()]],
    ['description-length', { toolDescription: { maxLength: 11 } }, { toolDescription: { maxLength: 12 } }, [tool()]],
    ['total-size', { tools: { maxTotalBytes: 100 } }, { tools: { maxTotalBytes: 1000 } }, [tool()]],
    ['schema-unsupported-keyword', { inputSchema: { supportedKeywords: ['type', 'properties'] } }, { inputSchema: { supportedKeywords: ['type', 'properties', 'description'] } }, param(text)],
    ['schema-unenforced-keyword', { inputSchema: { ignoredKeywords: ['description'] } }, { inputSchema: { ignoredKeywords: ['a'] } }, param(text)],
    ['schema-no-refs', { inputSchema: { allowsRefs: false } }, { inputSchema: { allowsRefs: true } }, param({ $ref: '#' })],
    ['schema-no-refs', { inputSchema: { allowsAnyOf: false } }, { inputSchema: { allowsRefs: false } }, param({ ...text, anyOf: [text] })],
    ['schema-max-depth', { inputSchema: { maxNestingDepth: 2 } }, { strict: { maxNestingDepth: 2 } }, param({ ...nested(2), description: 'A.' })],
  ])('raises provider/%s', (name, raising, nearMiss, tools) => {
    expect(check(tools, against(raising))).toMatchObject([{ code: `provider/${name}`, target: 'acme' }])
    expect(check(tools, against(nearMiss))).toEqual([])
  })

  it('refuses an unenforced keyword in strict mode, once', () => {
    const fields = { inputSchema: { unenforcedKeywords: ['minLength'] }, strict: { rejectsUnenforcedKeywords: true } }
    expect(check(param({ ...text, minLength: 1 }), against(fields, { mode: 'strict' })).map(summary)).toEqual([
      'error provider/schema-unsupported-keyword /0/inputSchema/properties/a/minLength',
    ])
  })

  it('softens and flags the findings of an unverified profile, if it has any', () => {
    const unverified = (maxLength) =>
      check([tool()], against({ verified: false, toolName: { maxLength } })).map(summary)
    expect(unverified(3)).toEqual(['warning provider/name-length /0/name', 'info meta/profile-unverified'])
    expect(unverified(64)).toEqual([])
  })

  it('matches a pattern that would make a backtracking engine hang', () => {
    const found = alarms([tool({ name: `${'a'.repeat(100)}.` })], against({ toolName: { pattern: '^(a+)+$' } }))
    expect(found).toEqual(['error provider/name-pattern /0/name'])
  })
})
