import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readEnvFile } from '../../cli/stdio/launch.ts'
import { scratchFolder } from '../support/cli.ts'

it.each([
  ['a line of spaces', 'A=1\n   \nB=2\n'],
  ['an indented comment', 'A=1\n  # a note\nB=2\n'],
  ['a byte order mark and CRLF', '\uFEFFA=1\r\n\t\r\nB=2'],
  ['export, quotes and comments', 'export A="1" # one\n  B = \'2\'\n'],
  ['UTF-16', Buffer.from('\uFEFFA=1\r\nB=2\r\n', 'utf16le')],
])('reads every variable of a file with %s', async (_name, content) => {
  const path = join(scratchFolder(), '.env')
  writeFileSync(path, content)
  expect(await readEnvFile(path)).toEqual({ A: '1', B: '2' })
})
