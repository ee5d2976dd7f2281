import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { scan } from '../../../cli/scan/run.ts'
import { targetsOf } from '../../../cli/scan/targets.ts'
import { OFFICIAL_SERVERS } from '../../servers/official.ts'
import { remotesAt } from './support.ts'

describe.each([1, 2])('a scan with %i in flight', (perHost) => {
  it.each(OFFICIAL_SERVERS)(
    'reads $name, calls no tool and ends its sessions',
    { timeout: 60_000 },
    async ({ start, transport }) => {
      const server = await start()
      onTestFinished(async () => void (await server.close()))
      const lines = []
      const targets = targetsOf([remotesAt([server.url, server.url])], new Set())
      await scan(targets, { concurrency: 8, perHost, allowPrivate: true }, (line) => lines.push(line))
      const isSse = transport === 'sse'
      expect(lines).toMatchObject(Array(2).fill({ state: 'up', toolCount: 3, verdict: isSse ? 'fail' : 'pass' }))
      expect(lines[0].findings.some(({ code }) => code === 'listing/transport')).toBe(isSse)
      expect(server.calls).toEqual([])
      expect(server.stats.mostInFlight).toBeLessThanOrEqual(perHost)
      await vi.waitUntil(() => server.openSessions() === 0, 10_000)
    },
  )
})
