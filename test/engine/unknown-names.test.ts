import { describe, expect, it } from 'vitest'
import { checkCompliance, checkMessage, lint, validate, validateHigressConfig } from '../../lib/index.ts'
import { fake } from '../support/servers.ts'

const TOOLS = '[{"name":"a","description":"Finds books.","inputSchema":{"type":"object","additionalProperties":false}}]'
const PING = { text: '{"jsonrpc":"2.0","id":1,"method":"ping"}', protocolVersion: '2025-11-25' }
const warningsOf = ({ findings }) =>
  findings.filter(({ code }) => /^VAL-21[89]$/.test(code)).map(({ severity, message }) => `${severity} ${message}`)
const naming = (name: string) => [expect.stringMatching(`^warning .*The nearest is "${name}"`)]

describe.each([
  ['lint', (more) => lint({ text: TOOLS, ...more })],
  ['validateHigressConfig', (more) => validateHigressConfig({ text: 'server:\n  name: a\n', ...more })],
  ['validate', async (more) => validate({ endpoint: (await fake()).url, ...more })],
])('%s', (_name, run) => {
  it.each([
    [{ target: ['openai'] }, 'targets'],
    [{ max_tokens: 5 }, 'maxTokens'],
    [{ rules: { 'tool/nmae-length': 'off' } }, 'tool/name-length'],
    [{ rules: { 'name-unique': 'off' } }, 'tool/name-unique'],
  ])('warns of %j, and names the nearest', async (more, nearest) => {
    expect(warningsOf(await run(more))).toEqual(naming(nearest))
  })

  it('ignores other unknown options, and takes every known code', async () => {
    expect(warningsOf(await run({ requestId: 1, target: undefined, rules: { 'PAY-062': 'off' } }))).toEqual([])
  })
})

it('checkMessage warns of a misspelt option', () => {
  const result = checkMessage({ ...PING, methods: 'ping' })
  expect([result.verdict, warningsOf(result)]).toEqual(['warn', naming('method')])
})

it('checkCompliance warns of a misspelt option, and else has no findings', async () => {
  const { url: endpoint } = await fake()
  expect(warningsOf(await checkCompliance({ endpoint, suit: 'full' }))).toEqual(naming('suite'))
  expect(await checkCompliance({ endpoint })).not.toHaveProperty('findings')
})
