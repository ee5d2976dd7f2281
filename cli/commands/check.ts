import { type Command, Option } from 'commander'
import type { Lock } from '../../lib/compare/lock/file.ts'
import { extraServerFindings } from '../../lib/engine/check/locking.ts'
import { worstVerdict } from '../../lib/engine/check/result.ts'
import { LINT_OPTIONS, LIVE_OPTIONS, PROBE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { CHECK_RENDERERS } from '../../lib/format/check.ts'
import { verdictOf } from '../../lib/model/finding.ts'
import { applyOverrides } from '../../lib/model/finish.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { HOSTS } from '../../lib/rules/client-config/hosts.ts'
import { type ChangeFlags, withChangeFlags } from '../change-flags.ts'
import { judgeServer, judgeSets, lockOutcomeOf } from '../check/judge.ts'
import { readLock, writeLock } from '../check/lock-file.ts'
import { chooseServers, readServers } from '../check/servers.ts'
import { SERVERS_AT_ONCE, visitAll } from '../check/visit.ts'
import { collect } from '../flags.ts'
import { type LintFlags, withRuleFlags, withViewFlags } from '../lint/flags.ts'
import { loadLintSettings } from '../lint/settings.ts'
import { withNoLoginFlag } from '../login/flags.ts'
import { assertOutSpares, emit, exitCodeOf, UsageError, withOutputFlags } from '../output.ts'
import type { LaunchFlags } from '../stdio/flags.ts'
import { readEnvironment } from '../stdio/launch.ts'

interface CheckFlags extends LintFlags, ChangeFlags, Pick<LaunchFlags, 'env' | 'envFile' | 'host'> {
  lock?: string
  update?: boolean
  only?: string[]
  jobs?: number
  login?: boolean
}

const { timeout, headers, concurrency } = LIVE_OPTIONS
const OPTIONS = { timeout, headers, concurrency, ...LINT_OPTIONS, ...PROBE_OPTIONS }

function assertSensible(
  files: readonly string[],
  { lock, update, ignore, out, jobs = 1 }: CheckFlags,
  command: Command,
): void {
  if (lock === undefined && (update || ignore || command.getOptionValueSource('failOn') === 'cli')) {
    throw new UsageError('--update, --fail-on and --ignore need --lock FILE.')
  }
  assertOutSpares([...files, lock], out)
  if (!Number.isSafeInteger(jobs) || jobs < 1) throw new UsageError('--jobs takes a whole number above 0.')
}

async function runCheck(files: string[], flags: CheckFlags, command: Command): Promise<void> {
  assertSensible(files, flags, command)
  const { failOn, ignore, only, host, jobs, login, update = false } = flags
  const { options, setup, shown, expand } = await loadLintSettings(flags)
  // A bad flag is refused here, where it cannot pass for a fault of each server. The token limit is the set's.
  const shared = parseInput(optionsSchema(OPTIONS), { ...options, maxTokens: undefined })
  const all = await readServers(files, { host, given: await readEnvironment(flags.envFile ?? [], flags.env ?? []) })
  const chosen = chooseServers(all.servers, only)
  const lock: Lock | undefined = flags.lock === undefined ? undefined : await readLock(flags.lock, update)

  const visits = await visitAll(chosen.servers, { ...shared, jobs, login })
  const outcomes = visits.map((visit) => lock && lockOutcomeOf(visit, lock, { update, failOn, ignore }))
  const servers = visits.map((visit, at) => judgeServer(visit, outcomes[at], setup.overrides))
  const named = new Set(all.servers.map(({ name }) => name))
  const extra = only ? [] : [...(lock?.keys() ?? [])].filter((name) => !named.has(name))
  const findings = [
    ...judgeSets(visits, servers, setup),
    ...applyOverrides(
      [...all.findings, ...extraServerFindings(update ? [] : extra), ...chosen.findings],
      setup.overrides,
    ),
  ]
  const verdict = worstVerdict([verdictOf(findings), ...servers.map((server) => server.verdict)])
  process.exitCode = exitCodeOf(verdict)
  try {
    if (lock && flags.lock && update) {
      const kept = [...lock].filter(([name]) => !extra.includes(name))
      const read = servers.flatMap(({ name }, at) => (outcomes[at]?.next ? [[name, outcomes[at].next] as const] : []))
      await writeLock(flags.lock, new Map([...kept, ...read]))
    }
  } finally {
    await emit(flags, CHECK_RENDERERS, { verdict, findings, servers }, { shown, expand, failOn })
  }
}

export function define(command: Command): void {
  command
    .description("validate every server of a client config or a server.json; it starts the config's commands")
    .argument('<files...>', 'client configs that you trust, such as .mcp.json, or a server.json')
    .option('--lock <file>', "hold each server's definitions and prices against this file")
    .option('--update', 'write the lock')
    .option('--only <name>', 'check only this server (repeatable)', collect)
    .addOption(new Option('--host <host>', 'the host that reads the files, if their paths do not tell').choices(HOSTS))
    .option('--env <name=value>', "a value for the config's variables (repeatable)", collect)
    .option('--env-file <file>', 'read such values from a .env file (repeatable)', collect)
    .option('--jobs <n>', `servers that are checked at once (default: ${SERVERS_AT_ONCE})`, Number)
  withChangeFlags(withNoLoginFlag(command), 'risky')
  withOutputFlags(withViewFlags(withRuleFlags(command, OPTIONS)), CHECK_RENDERERS).action(runCheck)
}
