import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { hidingPaths } from '../../../functions/pages/monitor-status.ts'
import { inSlots, medianLatency, uptimePercent } from '../../../functions/pages/uptime.ts'
import type { CheckRecord } from '../../../lib/monitor/records.ts'

describe("hiding an endpoint's path", () => {
  const hide = hidingPaths([
    'https://mcp.example.com/s/abcdef123456/mcp?key=***',
    'https://old.example.com/a%20b%20c%20d%20e',
  ])

  it.each([
    ['It moved to https://mcp.example.com/s/abcdef123456/mcp?key=***.', 'It moved to https://mcp.example.com.'],
    ['"https://MCP.example.com:8443/s/abc…" is gone', '"https://MCP.example.com:8443" is gone'],
    ['(see mcp.example.com/other/)', '(see mcp.example.com)'],
    ['Cannot POST /s/abcdef123456/mcp', 'Cannot POST …'],
    ['"https://cdn.example.net/abcdef1234…"', '"https://cdn.example.net…"'],
    ['The key abcdef123456 has expired', 'The key … has expired'],
    ['No tenant a b c d e here', 'No tenant … here'],
  ])('in %s', (text, shown) => expect(hide(text)).toBe(shown))

  it('leaves other text alone', () => {
    const text = 'Is it mcp.example.com? Send keys to https://other.example.net/mcp-keys, says tools/list.'
    expect(hide(text)).toBe(text)
    expect(hidingPaths(['https://a.example.com/catalogue'])('The catalogue, at /catalogue')).toBe('The catalogue, at …')
    expect(hidingPaths(['https://mcp.example.com/'])(text)).toBe(text)
    expect(hidingPaths(['https://mcp.example.com/mcp'])(text)).toBe(text)
  })

  it('hides any long segment, whatever its characters', () => {
    const segment = fc.stringMatching(/^[\w$()*+,;=%[\]|^~-]{16,40}$/)
    const hidesIt = fc.property(segment, fc.string(), (key, around) => {
      const { href, pathname } = new URL(`https://mcp.example.com/${key}/mcp`)
      expect(hidingPaths([href])(`${around}${href} ${pathname} ${key}${around}`)).not.toContain(key)
    })
    fc.assert(hidesIt, { seed: 1 })
  })
})

describe('the figures of a status page', () => {
  const checks = (...states: string[]) => states.map((state) => ({ state }) as CheckRecord)

  it('does not count against a server what we could not see', () => {
    expect(uptimePercent(checks('up', 'blocked', 'auth-required', 'payment-required'))).toBe(100)
    expect(uptimePercent(checks('up', 'blocked', 'down', 'not-mcp'))).toBe(33.33)
    expect(uptimePercent(checks('blocked'))).toBeUndefined()
  })

  it('takes the median of the latencies that were measured', () => {
    expect(medianLatency([100, null, 9, 20].map((latencyMs) => ({ latencyMs }) as CheckRecord))).toBe(20)
    expect(medianLatency([])).toBeUndefined()
  })

  it.each([0, 1, 60, 61, 500])('puts each of %i checks in one slot, oldest first', (length) => {
    const newestFirst = Array.from({ length }, (_, latencyMs) => ({ latencyMs }) as CheckRecord)
    const slots = inSlots(newestFirst, 60)
    expect(slots.filter((slot) => slot.length > 0)).toHaveLength(Math.min(length, 60))
    expect(slots.flat()).toEqual(newestFirst.toReversed())
  })
})
