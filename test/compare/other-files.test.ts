import { expect, it } from 'vitest'
import { comparableFromText } from '../../lib/compare/saved.ts'
import { reportFromText } from '../../lib/compare/saved-report.ts'
import { compare, lint, validate } from '../../lib/index.ts'
import { deadUrl } from '../servers/listen.ts'

const report = await validate({ endpoint: await deadUrl() })
const { verdict, findings, state } = report
const scanLine = { formatVersion: 1, name: 'a', endpoint: 'https://a.example', state, toolCount: null, findings }

function expectNamed(text: string, words: RegExp) {
  expect(() => comparableFromText(text, 'before', 'a.json')).toThrow(words)
  expect(() => reportFromText(text, 'a.json')).toThrow(words)
}

it.each([
  [/It is a lock.*mcp-lookout check/, { formatVersion: 1, servers: {} }],
  [/It is a lock/, { formatVersion: 2, servers: {} }],
  [/It is the result of "check"/, { verdict, findings, servers: [] }],
  [/It is a file of "scan"/, scanLine],
  [/It is an export.*report/, { formatVersion: 1, exportedAt: '2026-01-01T00:00:00Z', monitors: [] }],
  [/It is a monitor/, { formatVersion: 1, id: 'a', endpoint: 'https://a.example', status: {} }],
  [/It is a webhook's event/, { formatVersion: 1, id: 'a', type: 'server.changed', timestamp: '' }],
  [/It is a saved login/, { formatVersion: 1, endpoint: 'https://a.example', grant: {} }],
  [/It is the result of "compliance"/, report.compliance],
  [/It is a comparison/, compare({ before: report, after: report })],
  [/It is the result of "lint"/, lint({ text: '{"tools": []}' })],
  [/It is SARIF/, { version: '2.1.0', runs: [] }],
])('says %s', (words, value) => {
  expectNamed(JSON.stringify(value, null, 2), words)
  expect(() => compare({ before: report, after: value })).toThrow(words)
})

it('names a scan of several lines, and an HTML report', () => {
  expectNamed(`${JSON.stringify(scanLine)}\n`.repeat(2), /It is a file of "scan"/)
  expectNamed('<!doctype html><html lang="en">', /It is HTML.*--format json/)
})

it('keeps its words for any other object', () => {
  expect(() => compare({ before: report, after: { servers: {} } })).toThrow('Missing categories or entries')
})
