import { type JsonObject, objectOf } from '../../lib/base/json/value.ts'
import { listSome, quote } from '../../lib/base/text.ts'
import type { McpHost } from '../../lib/rules/client-config/hosts.ts'
import { addressKeyOf, launchOf } from '../client-config/entry.ts'
import { type ClientConfig, parseClientConfig } from '../client-config/read.ts'
import { variablesOf } from '../client-config/variables.ts'
import { inputName, readInput } from '../input.ts'
import { UsageError } from '../output.ts'
import type { Environment, Launch } from './launch.ts'

export interface ConfigChoice {
  from: string
  name?: string
  host?: McpHost
}

function chooseEntry({ entries }: ClientConfig, { from, name }: ConfigChoice): [string, JsonObject] {
  const chosen = name === undefined && entries.length === 1 ? entries[0] : entries.find(([key]) => key === name)
  if (chosen) return [chosen[0], objectOf(chosen[1])]
  const names = listSome(
    entries.map(([key]) => quote(key)),
    20,
  )
  const problem = name === undefined ? 'has several servers' : `has no server ${quote(name)}`
  throw new UsageError(`${inputName(from)} ${problem}. Give --name with one of ${names}.`)
}

/** How the host of a client config would start one of its servers. `given` overrides the entry's variables. */
export async function launchFromConfig(
  choice: ConfigChoice,
  given: Environment,
): Promise<{ name: string; launch: Launch }> {
  const config = parseClientConfig((await readInput(choice.from)).text, choice.from, choice.host)
  const [name, entry] = chooseEntry(config, choice)
  if (addressKeyOf(entry, config)) {
    throw new UsageError(`${quote(name)} is a remote server. Check it with: mcp-lookout validate URL`)
  }
  return { name, launch: await launchOf([name, entry], config, variablesOf(config, given), given) }
}
