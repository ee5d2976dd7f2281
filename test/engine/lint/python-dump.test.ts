import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compareSnapshots } from '../../../lib/compare/compare.ts'
import { comparableFromText } from '../../../lib/compare/saved.ts'
import { lint, validate } from '../../../lib/index.ts'
import { findMcpPython } from '../../support/python.ts'
import { fake } from '../../support/servers.ts'
import { alarmsOf, pretty, textAt, tool } from './samples.ts'

const UNSET = { title: null, outputSchema: null, icons: null, annotations: null, meta: null, execution: null }
const dumped = (name, more = {}) => tool(name, { ...UNSET, ...more })
const alarms = (value) => alarmsOf(lint({ text: pretty(value) }))
const compared = (before, after) =>
  compareSnapshots(comparableFromText(before, 'before', 'a'), comparableFromText(after, 'after', 'b'))

describe("a Python client's dump", () => {
  const DUMP = { meta: null, nextCursor: null, tools: [dumped('a'), dumped('b')] }

  it('gives one warning, which names the cause', () => {
    expect(alarms(DUMP)).toEqual(['warning meta/python-dump /tools'])
    expect(lint({ text: pretty(DUMP) }).findings[0].message).toContain('exclude_none')
    expect(alarms([tool('a', { annotations: null })])).toEqual(['warning meta/python-dump '])
  })

  it("is linted without the nulls, at the places of Python's names", () => {
    const { inputSchema, ...rest } = dumped('b')
    const text = pretty([dumped('a', { meta: { 'mcp.mcp/a': 1 } }), { ...rest, input_schema: { type: 'array' } }])
    const [, ...faults] = lint({ text }).findings.filter(({ severity }) => severity !== 'info')
    expect(faults.map(({ pointer }) => pointer)).toEqual(['/0/meta/mcp.mcp~1a', '/1/input_schema/type'])
    expect(textAt(text, faults[1])).toMatch(/^"type": "array"/)
  })

  it('keeps a null inside a schema', () => {
    const inputSchema = { ...tool().inputSchema, required: null }
    expect(alarms([dumped('a', { inputSchema })])).toContain('error tool/input-schema-valid /0/inputSchema/required')
  })

  it('is not one null written by hand', () => {
    expect(alarms([tool('a', { title: null })])).toEqual(['error tool/field-type /0/title'])
    expect(alarms([tool('a', { annotations: null }), tool('b')])).toEqual(['error tool/field-type /0/annotations'])
  })

  it('is not what a server sent', async () => {
    const { url: endpoint } = await fake({ tools: DUMP.tools })
    const report = await validate({ endpoint, probe: 'none' })
    const texts = [
      pretty(report),
      pretty({ jsonrpc: '2.0', id: 1, result: DUMP }),
      `HTTP/1.1 200 OK\n\n${pretty(DUMP)}`,
    ]
    for (const { findings } of [report, ...texts.map((text) => lint({ text }))]) {
      expect(findings).toContainEqual(expect.objectContaining({ code: 'tool/field-type', severity: 'error' }))
      expect(findings.map(({ code }) => code)).not.toContain('meta/python-dump')
    }
  })

  it('compares as the list that was sent, with one warning', () => {
    const fields = {
      title: fc.string(),
      annotations: fc.record({ readOnlyHint: fc.boolean() }),
      _meta: fc.dictionary(fc.constantFrom('a_b', 'meta'), fc.constantFrom(null, 1)),
    }
    const property = fc.property(fc.record(fields, { requiredKeys: [] }), (sent) => {
      const { _meta: meta = null, annotations, ...rest } = sent
      const saved = dumped('a', { ...rest, meta, annotations: annotations ? { title: null, ...annotations } : null })
      const { changes, findings } = compared(pretty([saved]), pretty([tool('a', sent)]))
      expect([changes, findings.map(({ code }) => code)]).toEqual([[], ['CMP-011', 'CMP-013']])
    })
    fc.assert(property, { seed: 16, numRuns: 50 })
    expect(compared(pretty(DUMP), pretty([tool('a')])).impact).toBe('breaking')
  })
})

const python = findMcpPython()
describe.skipIf(!python)('a dump by the Python SDK', () => {
  it('is the same as the one that the warning recommends', () => {
    const script = `import json
from mcp.types import ListToolsResult
result = ListToolsResult.model_validate({"tools": [{"name": "a", "inputSchema": {"type": "object"}, "_meta": {"a/b": None},
  "annotations": {"readOnlyHint": True}, "icons": [{"src": "https://example.com/a.png"}], "execution": {}}]})
print(result.model_dump_json())
print(json.dumps(result.model_dump(mode="json", by_alias=True, exclude_none=True)))`
    const [plain, clean] = execFileSync(python, ['-c', script], { encoding: 'utf8' }).split('\n')
    const codes = (text) => lint({ text }).findings.map(({ code }) => code)
    expect(codes(plain).sort()).toEqual([...codes(clean), 'meta/python-dump'].sort())
    expect(compared(plain, clean).changes).toEqual([])
  }, 120_000)
})
