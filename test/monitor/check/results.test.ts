import { gunzipSync } from 'node:zlib'
import { describe, expect, it } from 'vitest'
import { rpcError, rpcResult } from '../../servers/fake.ts'
import { logged, watch } from '../instance.ts'

const DAY = 86_400
const OFFERS = { prompts: [{ name: 'suggest' }], resources: [{ uri: 'books://shelf', name: 'shelf' }] }
const isFreeCall = (seen) => seen.method === 'tools/call' && seen.params.name === 'list_shelves'
const isPrompt = (seen) => seen.method === 'prompts/get' && seen.params.name === 'suggest'
const BROKEN = { content: 'private-text', messages: [{ role: 'private-role' }], 'private-key': 1 }

describe('a monitor and the results of its server', () => {
  it('tells of faulty results, and keeps no value of any result', async () => {
    const { server, tick, story, heard, kv, get } = await watch(OFFERS)
    server.config.bend = (seen) => (isFreeCall(seen) || isPrompt(seen)) && rpcResult(seen, BROKEN)
    await tick(DAY + 300)
    expect(story()).toEqual(['verdict.changed'])
    const stored = [...kv.entries.values()].map(({ value, metadata }) => [
      typeof value === 'string' ? value : String(gunzipSync(value)),
      metadata,
    ])
    for (const kept of [heard(), stored]) expect(JSON.stringify(kept)).toContain('result/refused')
    expect(JSON.stringify([heard(), stored, await get(), logged])).not.toContain('private-')
  })

  it.each([
    ['a tool', isFreeCall],
    ['a prompt', isPrompt],
  ])('keeps the verdict while %s with a faulty result gives none', async (_, isAsked) => {
    const { server, tick, story } = await watch({ ...OFFERS, bend: (seen) => isAsked(seen) && rpcResult(seen, BROKEN) })
    server.config.bend = (seen) => isAsked(seen) && rpcError(seen, -32000, 'Upstream unavailable', 503)
    await tick(DAY + 300)
    expect(story()).toEqual([])
    server.config.bend = undefined
    await tick(DAY + 300)
    expect(story()).toEqual(['verdict.changed'])
  })

  it('samples nothing in a routine check, even while a result is faulty', async () => {
    const { server, ticks } = await watch({ ...OFFERS, bend: (seen) => isPrompt(seen) && rpcResult(seen, BROKEN) })
    server.log.length = 0
    await ticks(3)
    expect(server.log.filter(({ method }) => method === 'tools/list')).toHaveLength(3)
    expect(server.log.filter(({ method }) => /get|read/.test(method ?? ''))).toEqual([])
  })
})
