import { type Command, Option } from 'commander'
import { plural, thousands, visible } from '../../lib/base/text.ts'
import { setUpLint } from '../../lib/engine/lint/options.ts'
import { LINT_OPTIONS, LIVE_OPTIONS, type OptionTable } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { withOptionFlags } from '../flags.ts'
import { assertOutSpares, emit, UsageError } from '../output.ts'
import { withProgress } from '../progress.ts'
import { openScanFile } from '../scan/file.ts'
import { lightFetch } from '../scan/light-fetch.ts'
import { keyOf, type ScanLine } from '../scan/line.ts'
import { type ScanOptions, scan } from '../scan/run.ts'
import { prepareSite, writeSite } from '../scan/site/write.ts'
import { openSource, type Remotes } from '../scan/source.ts'
import { createTally, SUMMARY_RENDERERS, type Tally } from '../scan/summary.ts'
import { digestOf, targetsOf } from '../scan/targets.ts'

interface ScanFlags {
  out: string
  format: string
  resume?: boolean
  html?: string
  allowPrivate?: boolean
}

const DEFAULTS = { concurrency: 64, perHost: 2 }

const SCAN_OPTIONS = {
  concurrency: {
    takes: 'count',
    about: 'Remotes looked at side by side.',
    flag: ['--concurrency <n>', `remotes to look at side by side (default: ${DEFAULTS.concurrency})`],
  },
  perHost: {
    takes: 'count',
    about: 'Requests in flight to one host.',
    flag: ['--per-host <n>', `requests in flight to one host (default: ${DEFAULTS.perHost})`],
  },
  timeout: LIVE_OPTIONS.timeout,
  targets: LINT_OPTIONS.targets,
} as const satisfies OptionTable

const note = (text: string): unknown => process.stderr.write(`${visible(text)}\n`)

async function scanToFile(names: string[], flags: ScanFlags, options: ScanOptions, tally: Tally): Promise<void> {
  const sources: Remotes[] = []
  for (const name of names) sources.push(await openSource(name, { signal: options.signal }))
  if (flags.html) prepareSite(flags.html)
  const done = new Set<string>()
  const onResumed = (line: ScanLine): void => {
    done.add(digestOf(keyOf(line)))
    tally.add(line)
  }
  const file = await openScanFile(flags.out, flags.resume ? onResumed : undefined)
  if (file.previous) note(`Moved the earlier ${flags.out} to ${file.previous}. --resume goes on with a file instead.`)
  if (done.size > 0) note(`Going on after ${plural(done.size, 'remote')} in ${flags.out}.`)
  try {
    await scan(targetsOf(sources, done), options, (line) => {
      file.append(line)
      tally.add(line)
    })
  } catch (error) {
    note(`Stopped with ${plural(tally.count(), 'remote')} in ${flags.out}. To go on, run it again with --resume.`)
    throw error
  } finally {
    file.close()
  }
}

async function run(names: string[], flags: ScanFlags): Promise<void> {
  if (flags.out === '-') throw new UsageError('--out needs a file, since the summary goes to standard output.')
  assertOutSpares(names, flags.out)
  const given = parseInput(optionsSchema(SCAN_OPTIONS), flags)
  // An unknown target is refused before any server is contacted.
  setUpLint({ targets: given.targets })
  const options = { ...DEFAULTS, ...given, allowPrivate: flags.allowPrivate ?? false }
  const tally = createTally()
  await withProgress(
    () => `Scanning, ${thousands(tally.count())} done`,
    ({ fetch, signal }) => scanToFile(names, flags, { ...options, fetch, signal }, tally),
    lightFetch,
  )
  const summary = tally.summary()
  await emit({ format: flags.format }, SUMMARY_RENDERERS, summary)
  if (flags.html) await writeSite(flags.html, flags.out, summary)
}

export function define(command: Command): void {
  const format = new Option('--format <format>', 'how to print the summary')
  command
    .description("look lightly at every remote of a registry or a list: other people's servers")
    .argument('<source...>', "a registry's base URL, a saved page of its API, a server.json, or a file of URLs")
    .requiredOption('--out <file>', 'write a line of JSON for each remote to this file')
    .option('--resume', 'keep the lines in that file, and look only at the other remotes')
    .option('--html <folder>', 'write a static site, with a shields.io file for each server')
    .option('--allow-private', 'look at private and loopback addresses too')
    .addOption(format.choices(Object.keys(SUMMARY_RENDERERS)).default('text'))
  withOptionFlags(command, SCAN_OPTIONS).action(run)
}
