import { expect, test } from 'vitest'
import { decodeText } from '../../../lib/base/parse/decode.ts'
import { lint } from '../../../lib/index.ts'

const text = '{"tools": [], "note": "é😀"}'

test.each([
  ['UTF-8', Buffer.from(text), false],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`), true],
  ['UTF-16LE', Buffer.from(`\uFEFF${text}`, 'utf16le'), true],
  ['UTF-16BE', Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(), true],
])('%s gives the same text', (_, bytes, hasBom) => {
  expect(decodeText(bytes)).toEqual({ text, hasBom })
})

test('UTF-16 without a mark is named as the cause', () => {
  const { findings } = lint({ text: decodeText(Buffer.from(text, 'utf16le')).text })
  expect(findings).toMatchObject([{ code: 'meta/parse-error', message: expect.stringContaining('UTF-16') }])
})

test("a server's own mark, after the headers of a capture, is skipped", () => {
  for (const body of [text, `data: ${text}\n\n`]) {
    expect(lint({ text: `HTTP/1.1 200 OK\r\n\r\n\uFEFF${body}` })).toMatchObject({ verdict: 'pass', toolCount: 0 })
  }
})
