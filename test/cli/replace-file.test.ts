import * as fs from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { writeLock } from '../../cli/check/lock-file.ts'
import { replaceFile } from '../../cli/replace-file.ts'
import { scratchFolder } from '../support/cli.ts'

vi.mock('node:fs', { spy: true })

function oldFile() {
  const folder = scratchFolder()
  const path = join(folder, 'file')
  fs.writeFileSync(path, 'old')
  fs.chmodSync(path, 0o664)
  return { folder, path, state: () => [fs.readFileSync(path, 'utf8'), fs.readdirSync(folder)] }
}

const failWith = (code: string) => () => {
  throw Object.assign(new Error(code), { code })
}

it("keeps a lock's mode, and a link to it", async () => {
  const { folder, path } = oldFile()
  const link = join(folder, 'link')
  fs.symlinkSync('file', link)
  await writeLock(link, new Map())
  expect([fs.statSync(path).mode & 0o777, fs.lstatSync(link).isSymbolicLink()]).toEqual([0o664, true])
  expect(fs.readFileSync(path, 'utf8')).toContain('formatVersion')
})

it('gives a new file the usual mode', () => {
  const { folder } = oldFile()
  fs.writeFileSync(join(folder, 'usual'), '')
  replaceFile(join(folder, 'new'), 'new')
  expect(fs.statSync(join(folder, 'new')).mode).toBe(fs.statSync(join(folder, 'usual')).mode)
})

it('leaves the old file, and no other, when it fails', () => {
  const { path, state } = oldFile()
  vi.mocked(fs.renameSync).mockImplementationOnce(failWith('EIO'))
  expect(() => replaceFile(path, 'new')).toThrow('EIO')
  expect(state()).toEqual(['old', ['file']])
})

describe("another user's file", () => {
  function foreignFile() {
    const file = oldFile()
    vi.mocked(fs.statSync).mockReturnValueOnce({ ...fs.statSync(file.path), uid: 4321, gid: 4322 })
    return file
  }

  it('keeps its owner', () => {
    const { path } = foreignFile()
    vi.mocked(fs.chownSync).mockImplementationOnce(() => {})
    replaceFile(path, 'new')
    expect(fs.chownSync).toHaveBeenLastCalledWith(expect.any(String), 4321, 4322)
  })

  it.each([
    [false, 'new'],
    [true, 'old'],
  ])('whose owner cannot be kept, with mustKeepOwner %s, is %s', (mustKeepOwner, text) => {
    const { path, state } = foreignFile()
    vi.mocked(fs.chownSync).mockImplementationOnce(failWith('EPERM'))
    const replace = () => replaceFile(path, 'new', { mustKeepOwner })
    if (mustKeepOwner) expect(replace).toThrow('EPERM')
    else replace()
    expect(state()).toEqual([text, ['file']])
  })
})
