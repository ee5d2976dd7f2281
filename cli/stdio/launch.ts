import { parseEnv } from 'node:util'
import { isSecretName } from '../../lib/base/secret-names.ts'
import { MASK } from '../../lib/client/http/credentials.ts'
import { secretsIn } from '../../lib/rules/client-config/secrets.ts'
import { readInput } from '../input.ts'
import { UsageError } from '../output.ts'

export type Environment = Record<string, string>

/** How to start a server. */
export interface Launch {
  command: string
  args: string[]
  /** Laid over our own environment. */
  env: Environment
  cwd?: string
}

/** Masking a shorter value, such as "1", would garble a message and hide nothing. */
const SHORTEST_MASKED = 4

export async function readEnvFile(path: string): Promise<Environment> {
  return parseEnv((await readInput(path)).text) as Environment
}

/** The variables of `--env-file` and then `--env`. A later one wins. */
export async function readEnvironment(files: readonly string[], pairs: readonly string[]): Promise<Environment> {
  const fromFiles = (await Promise.all(files.map(readEnvFile))).flatMap((env) => Object.entries(env))
  const fromPairs = pairs.map((pair) => {
    const equals = pair.indexOf('=')
    if (equals < 1) throw new UsageError('--env takes NAME=VALUE, such as --env API_KEY=placeholder.')
    return [pair.slice(0, equals), pair.slice(equals + 1)]
  })
  return Object.fromEntries([...fromFiles, ...fromPairs])
}

/** Masks the given variables' values, and the credentials in the arguments and in our own environment. */
export function maskerOf({ args, env }: Launch): (text: string) => string {
  const inherited = Object.entries(process.env).flatMap(([name, value = '']) => (isSecretName(name) ? [value] : []))
  const embedded = [...args, ...Object.values(env)].flatMap((value, index) =>
    secretsIn(value, args[index - 1]?.startsWith('-') ? args[index - 1] : '').map(({ offset, length }) =>
      value.slice(offset, offset + length),
    ),
  )
  const values = [...Object.values(env), ...inherited, ...embedded]
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), ...value.split(/\r?\n/)])
    .filter((value) => value.length >= SHORTEST_MASKED)
    .sort((a, b) => b.length - a.length)
  return (text) => values.reduce((masked, value) => masked.replaceAll(value, MASK), text)
}
