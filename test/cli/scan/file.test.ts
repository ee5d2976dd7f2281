import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { openScanFile } from '../../../cli/scan/file.ts'
import { scratchFolder } from '../../support/cli.ts'
import { ROOT } from '../../support/needs.ts'

const path = join(scratchFolder(), 'scan.jsonl')
const stored = readFileSync(join(ROOT, 'test/fixtures/format-1/scan.jsonl'))
const texts = stored.toString().trimEnd().split('\n')

/** Resumes a file with this content, and appends the fixture's lines that it lacks. */
async function resumed(content: string | Buffer) {
  writeFileSync(path, content)
  let count = 0
  const file = await openScanFile(path, () => count++)
  for (const text of texts.slice(count)) file.append(JSON.parse(text))
  file.close()
  return readFileSync(path, 'utf8')
}

it('mends a file that was cut at any byte', async () => {
  const property = fc.asyncProperty(fc.nat(stored.length), async (length) => {
    expect(await resumed(stored.subarray(0, length))).toBe(stored.toString())
  })
  await fc.assert(property, { seed: 1, examples: [[0], [1], [stored.indexOf('\n')], [stored.indexOf('\n') + 1]] })
})

it('reads a file that an editor saved, and a line longer than a chunk', async () => {
  const long = JSON.stringify({ ...JSON.parse(texts[1]), later: 'x'.repeat(600_000) })
  const saved = `\uFEFF${texts[0]}\r\n\r\n${long}\r\n`
  expect(await resumed(`${saved}{"formatVer\r\n`)).toBe(`${saved}${texts.slice(2).join('\n')}\n`)
})

it.each([
  ['https://example.com/mcp', 'Line 1 of'],
  ['{"name":"com.example/a"}', 'Line 1 of'],
  [`${texts[0]}\n${texts[1].slice(0, 40)}\n${texts[2]}\n`, 'Line 2 of'],
  [`${texts[0]}\r${texts[1]}\r`, 'Line 1 of'],
  ['{"formatVersion":2}\n', 'needs a newer mcp-lookout'],
])('refuses what it cannot read, and leaves it as it is (%#)', async (content, message) => {
  await expect(resumed(content)).rejects.toThrow(message)
  expect(readFileSync(path, 'utf8')).toBe(content)
})
