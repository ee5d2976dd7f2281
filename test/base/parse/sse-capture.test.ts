import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { jsonOfCapture } from '../../../lib/base/parse/sse-capture.ts'

const REPLY = '{"jsonrpc":"2.0","id":2,"result":{"tools":[]}}'
const HEADERS = 'HTTP/1.1 307 Temporary Redirect\r\nlocation: /mcp\r\n\r\nHTTP/2 200\r\nx-a: b\r\n\r\n'

describe('jsonOfCapture', () => {
  it.each([
    ['one event', `event: message\ndata: ${REPLY}\n\n`],
    ['an unended event', `data:${REPLY}`],
    ['a priming event and a comment', `: hello\r\n\r\nid: 1\r\ndata: \r\n\r\ndata: ${REPLY}\r\n\r\n`],
    ['other messages around it', `data: {"result":{}}\n\ndata: ${REPLY}\n\ndata: {"method":"x"}\n\n`],
    ['a stream under headers', `${HEADERS}event: message\ndata: ${REPLY}\n\n`],
    ['plain JSON under headers', HEADERS + REPLY],
  ])('finds the reply at its true place in %s', (_name, capture) => {
    const json = jsonOfCapture(capture)
    expect(json.trim()).toBe(REPLY)
    expect(json.indexOf(REPLY)).toBe(capture.indexOf(REPLY))
    expect(json.slice(0, json.indexOf(REPLY)).split('\n')).toHaveLength(capture.split(REPLY)[0].split('\n').length)
  })

  it.each([REPLY, 'id: 7\nserver:\n  name: a\n', 'data: none\n', ''])('leaves %j alone', (text) => {
    expect(jsonOfCapture(text)).toBeUndefined()
  })

  it('joins the data lines of any object', () => {
    const property = fc.property(fc.jsonValue(), fc.constantFrom('\n', '\r\n', '\r'), (result, end) => {
      const lines = JSON.stringify({ result }, null, 1).split('\n')
      const capture = `event: message${end}${lines.map((line) => `data: ${line}${end}`).join('')}${end}`
      expect(JSON.stringify(JSON.parse(jsonOfCapture(capture)))).toBe(JSON.stringify({ result }))
    })
    fc.assert(property, { seed: 3, numRuns: 100 })
  })
})
