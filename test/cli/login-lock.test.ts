import { mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterEach, expect, it, vi } from 'vitest'
import { loginFileOf } from '../../cli/login/file.ts'
import { scratchFolder } from '../support/cli.ts'

vi.setConfig({ testTimeout: 120_000 })
afterEach(() => vi.unstubAllEnvs())

async function newLogin() {
  vi.stubEnv('XDG_CONFIG_HOME', scratchFolder())
  const file = await loginFileOf('https://example.com/mcp')
  mkdirSync(dirname(file.path), { recursive: true })
  return { file, folder: dirname(file.path) }
}

it('lets one at a time take a lock that a crash left', async () => {
  const { file, folder } = await newLogin()
  const left = `${folder}/${await file.locked(async () => readdirSync(folder)[0])}`
  const holders = { now: 0, most: 0 }
  async function contend(_: unknown, place: number) {
    // Each starts one file operation later than the last, so that their steps interleave.
    for (let step = 0; step < place; step++) await stat(folder)
    await file.locked(async () => {
      holders.most = Math.max(holders.most, ++holders.now)
      await sleep(5)
      holders.now--
    })
  }
  for (let round = 0; round < 10; round++) {
    writeFileSync(left, '')
    utimesSync(left, 1, 1)
    await Promise.all(Array.from({ length: 6 }, contend))
  }
  expect([holders.most, readdirSync(folder)]).toEqual([1, []])
})

it('gives the lock up when the work fails, and does not hold up another login', async () => {
  const { file } = await newLogin()
  const other = await loginFileOf('https://example.org/mcp')
  await expect(file.locked(() => other.locked(() => Promise.reject(new Error('No'))))).rejects.toThrow('No')
  expect(await file.locked(() => other.locked(async () => 'free'))).toBe('free')
})

it("makes a login its owner's alone, whatever it was before", async () => {
  const { file } = await newLogin()
  writeFileSync(file.path, '', { mode: 0o644 })
  await file.write({})
  expect(statSync(file.path).mode & 0o777).toBe(0o600)
})
