import { randomBytes } from 'node:crypto'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { parseHttpUrl } from '../../lib/base/address.ts'
import { leadsToPrivate } from '../../lib/client/http/guard.ts'

/** What a local instance sets differently from a deployed one. */
export const LOCAL_DEFAULTS = {
  OPEN_REGISTRATION: 'true',
  ALLOW_PRIVATE_TARGETS: 'true',
  MIN_INTERVAL_SECONDS: '1',
  RATE_LIMIT_PER_MINUTE: '0',
  LOCAL_ONLY: 'true',
}

const FROM_ENVIRONMENT = [
  ...Object.keys(LOCAL_DEFAULTS),
  'ADMIN_TOKEN',
  'API_TOKEN',
  'ENCRYPTION_KEY',
  'EXAMPLE_ENDPOINT',
  'MAX_CHECKS_PER_HOST',
  'MAX_MONITORS',
  'MAX_SHARED_MIB_PER_DAY',
  'MAX_SUBREQUESTS',
  'UPSTASH_REDIS_REST_URL',
  'UPSTASH_REDIS_REST_TOKEN',
  'QSTASH_URL',
  'QSTASH_TOKEN',
  'QSTASH_CURRENT_SIGNING_KEY',
  'QSTASH_NEXT_SIGNING_KEY',
  'PUBLIC_URL',
]

export interface LocalVariables {
  variables: Record<string, string>
  /** Where the admin token is kept, unless it came from the environment. */
  adminTokenFile?: string
  adminTokenIsNew: boolean
}

async function keptSecret(file: string, make: () => string): Promise<{ value: string; isNew: boolean }> {
  try {
    const value = make()
    await writeFile(file, `${value}\n`, { flag: 'wx', mode: 0o600 })
    return { value, isNew: true }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    return { value: (await readFile(file, 'utf8')).trim(), isNew: false }
  }
}

/** Where the instance may connect, if it allows no private targets. Its own Redis and QStash may be anywhere. */
export function outboundRule(variables: Record<string, string>): ((url: URL) => Promise<boolean>) | undefined {
  if (!/^\s*(false|0)\s*$/i.test(variables.ALLOW_PRIVATE_TARGETS ?? '')) return undefined
  const services = [variables.UPSTASH_REDIS_REST_URL, variables.QSTASH_URL].map(
    (url) => parseHttpUrl(url ?? '')?.origin,
  )
  return async (url) => services.includes(url.origin) || !(await leadsToPrivate(url))
}

/** The environment wins. A secret that it does not set is made once and kept in the data folder. */
export async function localVariables(dataFolder: string, environment: NodeJS.ProcessEnv): Promise<LocalVariables> {
  await mkdir(dataFolder, { recursive: true, mode: 0o700 })
  const variables: Record<string, string> = { ...LOCAL_DEFAULTS }
  for (const name of FROM_ENVIRONMENT) {
    const value = environment[name]
    if (value) variables[name] = value
  }
  variables.ENCRYPTION_KEY ??= (
    await keptSecret(join(dataFolder, 'encryption-key'), () => randomBytes(32).toString('base64'))
  ).value
  if (variables.ADMIN_TOKEN) return { variables, adminTokenIsNew: false }
  const adminTokenFile = join(dataFolder, 'admin-token')
  const { value, isNew } = await keptSecret(adminTokenFile, () => randomBytes(24).toString('hex'))
  return { variables: { ...variables, ADMIN_TOKEN: value }, adminTokenFile, adminTokenIsNew: isNew }
}
