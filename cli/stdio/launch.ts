import { parse as parseEnv } from 'dotenv'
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

export async function readEnvFile(path: string): Promise<Environment> {
  return parseEnv((await readInput(path)).text)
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
