import { describe, expect, it } from 'vitest'
import { validate } from '../../../lib/index.ts'
import { goServer, hasGoServer } from '../../servers/peers.ts'
import { errorsOf, forThisTest } from '../../support/servers.ts'

describe.skipIf(!hasGoServer())('a server on the Go SDK', () => {
  it.each([
    ['legacy', []],
    ['dual', ['--stateless']],
  ])('gives no error in the %s era, and no compliance warning but its defaults', async (era, flags) => {
    const server = await forThisTest(goServer(...flags))
    const report = await validate({ endpoint: server.url, malformed: true })
    const { results } = report.compliance
    const resultOf = (id: string) => results.find((result) => result.id === id)
    expect([report.protocol.era, errorsOf(report)]).toEqual([era, []])
    expect(report.coverage.probed.length).toBeGreaterThan(0)
    expect(results.filter(({ status, excuse }) => status !== 'pass' && !excuse)).toEqual([])
    expect(resultOf('unknown_method')).toMatchObject({ status: 'warn', excuse: 'sdk-default' })
    expect(resultOf('unsupported_version')?.status).toBe(era === 'dual' ? 'pass' : undefined)
  })
})
