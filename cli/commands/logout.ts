import { existsSync } from 'node:fs'
import type { Command } from 'commander'
import { visible } from '../../lib/base/text.ts'
import { GrantError } from '../../lib/client/grant/error.ts'
import { revokeLogin } from '../../lib/client/grant/login.ts'
import { maskEndpoint } from '../../lib/client/http/credentials.ts'
import { endpointField } from '../../lib/engine/options.ts'
import type { Grant } from '../../lib/model/grant.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { loginFileOf } from '../login/file.ts'

async function revoke(endpoint: string, grant: Grant): Promise<string> {
  try {
    if (await revokeLogin({ endpoint }, grant)) return 'The issuer has revoked the grant.'
    return 'The issuer has no way to revoke the grant, which ends when it expires.'
  } catch (error) {
    if (!(error instanceof GrantError)) throw error
    return `The grant is not revoked. ${visible(error.message)}`
  }
}

async function run(url: string): Promise<void> {
  const endpoint = parseInput(endpointField, url)
  const shown = maskEndpoint(endpoint)
  const file = await loginFileOf(endpoint)
  if (!existsSync(file.path)) return void process.stdout.write(`There is no login for ${shown}.\n`)
  const grant = await file.locked(async () => {
    // A file that cannot be read is deleted too.
    const record = await file.read().catch(() => undefined)
    await file.remove()
    return record?.grant
  })
  process.stdout.write(`Logged out of ${shown}.${grant ? ` ${await revoke(endpoint, grant)}` : ''}\n`)
}

export function define(command: Command): void {
  command
    .description("delete a server's stored login, and revoke it at its issuer")
    .argument('<url>', 'the MCP endpoint')
    .action(run)
}
