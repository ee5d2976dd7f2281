import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import {
  BASE,
  codesOf,
  compareEdit,
  edited,
  evmOffer,
  kindsOf,
  paymentRequired,
  report,
  SELLER,
  SOLANA,
  STRANGER,
  USDC,
  withTools,
} from './snapshots.ts'

function refusalOf(options) {
  try {
    compare(options)
  } catch (error) {
    return error.findings.map(({ code, location }) => `${code} ${location}`)
  }
}

describe('arguments', () => {
  it.each([
    [undefined, ['VAL-210 before', 'VAL-213 after']],
    [{ after: report() }, ['VAL-210 before']],
    [{ before: 'a', after: [] }, ['VAL-211 before', 'VAL-214 after']],
    [{ before: { entries: {} }, after: { categories: {}, entries: 1 } }, ['VAL-212 before', 'VAL-215 after']],
  ])('refuses case %#', (options, expected) => {
    expect(refusalOf(options)).toEqual(expected)
  })

  it('refuses a report of a newer format', () => {
    expect(() => compare({ before: report(), after: { formatVersion: 2 } })).toThrow(/formatVersion is 2.*Upgrade/)
  })

  it('refuses a cycle as too deep', () => {
    const after = report()
    after.entries.tools[0].inputSchema.not = after.entries
    expect(refusalOf({ before: report(), after })).toEqual(['VAL-216 after'])
  })

  it('takes junk in any place, and leaves its arguments as they were', () => {
    const places = []
    const collect = (value, path) => {
      if (path.length > 1) places.push(path)
      if (value && typeof value === 'object') for (const key of Object.keys(value)) collect(value[key], [...path, key])
    }
    collect(report(), [])
    const spoiled = fc
      .array(fc.tuple(fc.constantFrom(...places), fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 })
      .map((edits) => {
        const snapshot = report()
        for (const [path, junk] of edits) {
          const holder = path.slice(0, -1).reduce((value, key) => value?.[key], snapshot)
          if (holder && typeof holder === 'object') holder[path.at(-1)] = junk
        }
        return JSON.stringify(snapshot)
      })
    const holds = (before, after) => {
      const options = { before: JSON.parse(before), after: JSON.parse(after) }
      const names = compare(options).changes.map((c) => JSON.stringify([c.kind, c.subjectType, c.subject, c.path]))
      expect(new Set(names).size).toBe(names.length)
      expect(JSON.stringify(options)).toBe(`{"before":${before},"after":${after}}`)
      expect(compare({ before: JSON.parse(before), after: JSON.parse(before) }).changes).toEqual([])
    }
    fc.assert(fc.property(spoiled, spoiled, holds), { seed: 4, numRuns: 1000 })
  })

  it.each([
    ['a key of _meta', (huge, many) => ({ tools: [{ name: 't', _meta: { [huge]: many } }] })],
    ['a capability', (huge, many) => ({ capabilities: { [huge]: many } })],
    ['a tool name', (huge, many) => ({ tools: [{ name: huge, _meta: many }] })],
  ])('does not multiply %s that is huge by the changes below it', (_what, entriesOf) => {
    const [before, after] = [0, 1].map((value) => {
      const many = Object.fromEntries(Array.from({ length: 500 }, (_, at) => [`key${at}`, value]))
      return { categories: {}, entries: entriesOf('k'.repeat(50_000), many) }
    })
    const comparison = compare({ before, after })
    expect(comparison.changes).toHaveLength(1)
    expect(JSON.stringify(comparison).length).toBeLessThan(10 * JSON.stringify(after).length)
  })

  it('treats names such as __proto__ as any other', () => {
    const named = (amount, required) =>
      JSON.parse(`{"categories":{},"entries":{"capabilities":{${required ? '"__proto__":{}' : ''}},
        "tools":[{"name":"__proto__","inputSchema":{"properties":{"constructor":{}},"required":[${required}]}}],
        "x402":{"perTool":{"__proto__":{"byNetwork":{"__proto__":{"amount":"${amount}"}}}}}}}`)
    const comparison = compare({ before: named(1, ''), after: named(2, '"constructor"') })
    expect(kindsOf(comparison)).toEqual(['parameter-now-required', 'price-raised', 'capability-added'])
    expect(Object.keys(comparison.diff.capabilities.added)).toEqual(['__proto__'])
  })
})

describe('the diff', () => {
  it('has every section', () => {
    const { diff } = compareEdit(({ snapshot, entries, input, options }) => {
      entries.serverVersion = '2.0.0'
      entries.capabilities = { tools: {}, resources: { subscribe: true }, logging: {} }
      entries.tools.splice(2, 1, { name: 'radar' })
      entries.x402.perTool.radar = paymentRequired(evmOffer())
      entries.x402.networks = [BASE]
      entries.latency = { ping: 270, listTools: 279 }
      snapshot.categories.supportsX402 = false
      input.properties.query.type = 'number'
      options.splice(0, 2, evmOffer({ payTo: STRANGER }))
    })
    const untouched = { added: [], removed: [], modified: [] }
    expect(diff).toEqual({
      server: { changed: { serverVersion: { before: '1.0.0', after: '2.0.0' } } },
      capabilities: {
        added: { logging: {} },
        removed: { prompts: {} },
        modified: { tools: { before: { listChanged: true }, after: {} } },
      },
      tools: {
        added: ['radar'],
        removed: ['delete_alert'],
        modified: [
          {
            name: 'search',
            changes: [{ field: 'inputSchema.properties.query.type', before: 'string', after: 'number' }],
          },
        ],
      },
      prompts: untouched,
      resources: untouched,
      resourceTemplates: untouched,
      x402: {
        toolsAdded: ['radar'],
        toolsRemoved: [],
        toolsModified: [
          {
            toolName: 'forecast',
            changes: [
              { field: `byNetwork.${BASE}.payTo`, before: SELLER, after: STRANGER },
              { field: 'networks', before: SOLANA, after: null },
            ],
          },
        ],
        changed: { networks: { before: [BASE, SOLANA], after: [BASE] } },
      },
      auth: { changed: {} },
      latency: { changed: { ping: { before: 20, after: 270, delta: 250 } } },
      categories: { changed: { supportsX402: { before: true, after: false } } },
    })
  })

  it('needs latency to double as well, and never counts it as a change', () => {
    const ping =
      (ms) =>
      ({ entries }) =>
        Object.assign(entries.latency, { ping: ms })
    expect(compareEdit(ping(1999), ping(1000)).diff.latency.changed).toEqual({})
    expect(compareEdit(ping(500), ping(1000))).toMatchObject({
      hasChanges: false,
      diff: { latency: { changed: { ping: { delta: -500 } } } },
    })
  })

  it('doubts a pair from two servers, without a timestamp or in the wrong order', () => {
    const entry =
      (values) =>
      ({ entries }) =>
        Object.assign(entries, values)
    expect(codesOf(compareEdit(entry({ endpoint: 'https://other.example/mcp' })))).toContain('CMP-001')
    expect(codesOf(compareEdit(entry({ endpoint: 'https://weather.example/mcp/?key=***' })))).not.toContain('CMP-001')
    expect(codesOf(compareEdit(entry({}), entry({ timestamp: null })))).toContain('CMP-002')
    expect(codesOf(compareEdit(entry({ timestamp: '2026-01-01T01:00:00+02:00' })))).toContain('CMP-003')
  })
})

describe('a change', () => {
  const paying =
    (payTo) =>
    ({ options }) =>
      options.reverse().splice(1, 1, evmOffer({ payTo }))

  it('names its field in the same way whatever the values', () => {
    const [first] = compareEdit(paying(STRANGER)).changes
    const [second] = compareEdit(paying(USDC), paying(STRANGER)).changes
    expect(first).toEqual({
      kind: 'pay-to-changed',
      impact: 'risky',
      subjectType: 'tool',
      subject: 'forecast',
      path: `x402["${BASE}"].exact["${USDC.toLowerCase()}"].payTo`,
      before: SELLER,
      after: STRANGER,
      message: `Tool "forecast": payTo on Base went from "${SELLER}" to "${STRANGER}".`,
    })
    expect(second.path).toBe(first.path)
  })

  it('states a price in its token', () => {
    const { changes } = compareEdit(({ options }) => Object.assign(options[0], { amount: '250000' }))
    expect(changes[0].message).toBe('Tool "forecast": its price went from 0.01 USDC on Base to 0.25 USDC on Base.')
  })

  it('is found in the second offer of a network', () => {
    const second =
      (amount) =>
      ({ options }) =>
        options.push(evmOffer({ asset: STRANGER, amount }))
    expect(compareEdit(second('7'), second('5')).changes).toMatchObject([
      { kind: 'price-raised', before: '5', after: '7' },
    ])
  })

  it('comes in one order, worst first', () => {
    const after = edited(({ entries }) => {
      entries.serverVersion = '2'
      for (const tool of entries.tools) tool.description = 'New.'
      entries.prompts = []
    })
    const { changes } = compare({ before: report(), after })
    expect(changes.map(({ subject }) => subject)).toEqual(['brief', 'delete_alert', 'forecast', 'search', 'server'])
    const before = edited(({ entries }) => entries.tools.reverse())
    expect(compare({ before, after }).changes).toEqual(changes)
  })

  it('of an advertised price counts only where no payment request was seen', () => {
    const advertise =
      (index, price) =>
      ({ entries }) =>
        Object.assign(entries.tools[index], { annotations: { paymentPriceUSD: price } })
    expect(kindsOf(compareEdit(advertise(2, '$0.10'), advertise(2, '$0.05')))).toEqual(['price-raised'])
    expect(kindsOf(compareEdit(advertise(2, 0.01), advertise(2, 0.05)))).toEqual(['price-lowered'])
    expect(kindsOf(compareEdit(advertise(1, 0.1), advertise(1, 0.05)))).toEqual([])
  })
})

describe('a snapshot with only categories and entries', () => {
  const old = (perTool, more = {}) => {
    const { entries } = withTools([{ name: 'a' }, { name: 'b' }])
    return { categories: { supportsMcp: true }, entries: { ...entries, x402: { perTool } }, ...more }
  }
  const priced = (amount) => ({ byNetwork: { [BASE]: { scheme: 'exact', amount, asset: USDC, payTo: SELLER } } })

  it('has its prices in byNetwork, and every tool called', () => {
    const comparison = compare({ before: old({ a: priced('1') }), after: old({ a: priced('2'), b: priced('1') }) })
    expect(kindsOf(comparison)).toEqual(['now-paid', 'price-raised'])
    expect(comparison.findings).toEqual([])
  })

  it('shows what it missed by its categories and findings', () => {
    const down = { categories: { isReachable: false, supportsMcp: false }, entries: { tools: [], x402: {} } }
    const listless = { ...withTools([]), findings: [{ code: 'CON-208' }] }
    const failedCall = old({}, { findings: [{ code: 'PRB-004', location: 'probe(a)' }] })
    for (const [after, code] of [
      [down, 'CMP-004'],
      [listless, 'CMP-005'],
      [failedCall, 'CMP-006'],
    ]) {
      expect(compare({ before: old({ a: priced('1') }), after })).toMatchObject({ changes: [], findings: [{ code }] })
    }
  })

  it('equals the report that it was cut from', () => {
    const { categories, entries } = report()
    expect(compare({ before: { categories, entries }, after: report() }).changes).toEqual([])
  })
})
