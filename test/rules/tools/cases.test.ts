import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { worstFirst } from '../../../lib/model/finding.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import cases from './fixtures/cases.json'
import { check } from './support.ts'

describe('faults from public bug reports', () => {
  it.each(cases)('$name', ({ input, options, expect: expected, where }) => {
    const raised = check(input.tools, options).filter(({ severity }) => severity !== 'info')
    expect(worstFirst(raised)[0]?.severity ?? 'clean').toBe(expected)
    expect(raised.filter(({ pointer }) => `/tools${pointer}` !== where)).toEqual([])
  })
})

describe.skipIf(!hasCorpus())('the corpus of real tool lists', () => {
  function alarmKinds(targets) {
    const folder = join(CORPUS, 'tools')
    const found = readdirSync(folder).flatMap((file) =>
      check(JSON.parse(readFileSync(join(folder, file), 'utf8')).tools, { targets }),
    )
    const raised = found.filter(({ severity }) => severity !== 'info')
    return [...new Set(raised.map(({ severity, code }) => `${severity} ${code}`))].sort()
  }

  it('has no error, and one kind of warning', () => {
    expect(alarmKinds([])).toEqual(['warning tool/schema-dialect'])
  })

  it('has no error for the providers and hosts that these servers are used with', () => {
    expect(alarmKinds(['anthropic', 'openai', 'gemini-json-schema', 'bedrock', 'vscode', 'cursor'])).toEqual([
      'warning provider/description-length',
      'warning tool/schema-dialect',
    ])
  })
})
