import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { browse } from '../servers/issuer.ts'
import { builtCli } from './cli.ts'

/** Runs `login --no-browser`, and visits the address that it prints, as a person would. */
export async function runLogin(args: string[], env: Record<string, string>, visit = browse) {
  const child = spawn(process.execPath, [builtCli(), 'login', '--no-browser', ...args], {
    env: { ...process.env, ...env },
  })
  const output = { stdout: '', stderr: '' }
  let visiting: ReturnType<typeof browse> | undefined
  child.stderr.on('data', (text) => (output.stderr += text))
  child.stdout.on('data', (text) => {
    output.stdout += text
    const address = /^(http\S+)\n/.exec(output.stdout)?.[1]
    if (!address || visiting) return
    visiting = visit(address)
    // A visit that ends at the issuer would leave the command waiting.
    visiting.then(({ url }) => url.includes('/callback?') || child.kill()).catch(() => child.kill())
  })
  const [code] = await once(child, 'close')
  return { code, ...output, page: await visiting }
}
