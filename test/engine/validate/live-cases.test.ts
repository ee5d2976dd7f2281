import { it } from 'vitest'
import { validate } from '../../../lib/index.ts'
import { cases } from '../../servers/live-cases.mjs'
import { expectCase } from '../../support/live-cases.ts'
import { forThisTest } from '../../support/servers.ts'

it.each(cases.filter(({ start }) => start))('$id is $expect: $what', async (liveCase) => {
  const server = await forThisTest(liveCase.start())
  expectCase(liveCase, (await validate({ endpoint: server.url })).findings)
})
