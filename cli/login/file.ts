import { mkdir, readFile, rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, isAbsolute, join } from 'node:path'
import * as z from 'zod'
import { withoutFragment } from '../../lib/base/address.ts'
import { sha256Hex } from '../../lib/base/bytes.ts'
import { parseBoundedJson } from '../../lib/base/json/bounded.ts'
import { dig } from '../../lib/base/json/value.ts'
import { NAME } from '../../lib/base/version.ts'
import { maskEndpoint } from '../../lib/client/http/credentials.ts'
import type { Grant } from '../../lib/model/grant.ts'
import { UsageError } from '../output.ts'
import { replaceFile } from '../replace-file.ts'
import { holdFile } from './mutex.ts'

const FORMAT_VERSION = 1

/** What is kept about one endpoint. */
export interface LoginRecord {
  grant?: Grant
  /** The issuer that each client given by `--client-id` is pinned to. Its secret is never kept. */
  pins?: { clientId: string; issuer: string }[]
}

const RecordSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  grant: z.looseObject({ clientId: z.string(), issuer: z.string() }).optional(),
  pins: z.array(z.object({ clientId: z.string(), issuer: z.string() })).optional(),
})

function configFolder(): string {
  const { XDG_CONFIG_HOME = '', APPDATA } = process.env
  if (isAbsolute(XDG_CONFIG_HOME)) return XDG_CONFIG_HOME
  if (process.platform === 'win32') return APPDATA ?? join(homedir(), 'AppData', 'Roaming')
  return join(homedir(), ...(process.platform === 'darwin' ? ['Library', 'Application Support'] : ['.config']))
}

export interface LoginFile {
  path: string
  read(): Promise<LoginRecord>
  /** Replaces the file in one step. */
  write(record: LoginRecord): Promise<void>
  remove(): Promise<void>
  /** Runs `work` while no other process, and no other run in this one, changes the file. */
  locked<Result>(work: () => Promise<Result>): Promise<Result>
}

const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

/** The file is named by a digest, since an endpoint may hold a key. */
export async function loginFileOf(endpoint: string): Promise<LoginFile> {
  const name = await sha256Hex(withoutFragment(endpoint).replace(/\/(?=$|\?)/, ''))
  const path = join(configFolder(), NAME, 'logins', `${name.slice(0, 32)}.json`)
  const cannot = (verb: string, error: unknown): never => {
    throw new UsageError(`Cannot ${verb} the login in ${path} (${codeOf(error)}).`)
  }

  async function read(): Promise<LoginRecord> {
    const text = await readFile(path, 'utf8').catch((error: unknown) =>
      ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '') ? undefined : cannot('read', error),
    )
    if (text === undefined) return {}
    const reading = parseBoundedJson(text)
    const value = reading.ok ? reading.value : undefined
    const { data } = RecordSchema.safeParse(value)
    if (data) return { grant: data.grant, pins: data.pins }
    const isLater = Number(dig(value, 'formatVersion')) > FORMAT_VERSION
    const why = isLater ? `was written by a later release. Upgrade ${NAME}` : 'is damaged. Log in again'
    throw new UsageError(`The login in ${path} ${why}, or give --no-login.`)
  }

  async function write(record: LoginRecord): Promise<void> {
    const text = JSON.stringify({ formatVersion: FORMAT_VERSION, endpoint: maskEndpoint(endpoint), ...record }, null, 2)
    try {
      replaceFile(path, `${text}\n`, { mode: 0o600 })
    } catch (error) {
      cannot('write', error)
    }
  }

  return {
    path,
    read,
    write,
    remove: () => rm(path, { force: true }).catch((error: unknown) => cannot('delete', error)),
    async locked(work) {
      const release = await mkdir(dirname(path), { recursive: true, mode: 0o700 })
        .then(() => holdFile(path))
        .catch((error: unknown) => cannot('write', error))
      try {
        return await work()
      } finally {
        await release()
      }
    },
  }
}
