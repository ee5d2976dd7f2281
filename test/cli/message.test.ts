import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { checkMessage } from '../../lib/engine/message.ts'
import { runCli, scratchFolder } from '../support/cli.ts'

const NULL_ID = '{"jsonrpc":"2.0","id":null,"method":"ping"}'

const message = (input: string | Uint8Array, ...flags: string[]) =>
  runCli(['message', '-', '--protocol-version', '2025-11-25', ...flags], { input })

describe('mcp-lookout message', () => {
  test('a clean message exits 0, also as UTF-16', async () => {
    const input = Buffer.from('\uFEFF{"jsonrpc":"2.0","id":1,"method":"ping"}\r\n', 'utf16le')
    expect(await message(input)).toEqual({ code: 0, stdout: 'pass: no findings against MCP 2025-11-25\n', stderr: '' })
  })

  test.each(['text', 'markdown', 'junit'])('a fault exits 1, and %s names its field', async (format) => {
    expect(await message(NULL_ID, '--format', format)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('$.id'),
    })
  })

  test("JSON is the library's answer", async () => {
    const { stdout } = await message(NULL_ID, '--format', 'json')
    expect(JSON.parse(stdout)).toEqual(checkMessage({ text: NULL_ID, protocolVersion: '2025-11-25' }))
  })

  test('SARIF points into the file', async () => {
    const cwd = scratchFolder()
    writeFileSync(join(cwd, 'ping.json'), `\n${NULL_ID}`)
    await runCli(['message', 'ping.json', '--protocol-version', '2025-06-18', '--format', 'sarif', '--out', 'out'], {
      cwd,
    })
    expect(JSON.parse(readFileSync(join(cwd, 'out'), 'utf8')).runs[0].results).toMatchObject([
      { locations: [{ physicalLocation: { artifactLocation: { uri: 'ping.json' }, region: { startLine: 2 } } }] },
    ])
  })

  test('--method and --mode choose what is checked', async () => {
    const reply = '{"jsonrpc":"2.0","id":1,"result":{"tools":[],"nextCursor":null}}'
    expect((await message(reply)).code).toBe(0)
    expect((await message(reply, '--method', 'tools/list')).stdout).toContain('$.result.nextCursor')
    expect((await message('{"name":"a"}', '--mode', 'tool')).stdout).toContain('$.inputSchema')
  })

  test.each([
    [['-'], '--protocol-version'],
    [['-', '--protocol-version', '1.0'], '2026-07-28'],
    [['absent.json', '--protocol-version', '2025-11-25'], 'no such file'],
  ])('%j exits 2', async (args, cause) => {
    expect(await runCli(['message', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
  })
})
