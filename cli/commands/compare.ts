import { accessSync, constants, existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { Command } from 'commander'
import { visible } from '../../lib/base/text.ts'
import { type ComparableSnapshot, comparableFromSnapshot } from '../../lib/compare/comparable-snapshot.ts'
import { compareSnapshots } from '../../lib/compare/compare.ts'
import { labelsOf } from '../../lib/compare/labels.ts'
import { leavesListsUnread } from '../../lib/compare/rules.ts'
import { comparableFromText } from '../../lib/compare/saved.ts'
import { isSelected } from '../../lib/compare/select.ts'
import { LIVE_OPTIONS, PROBE_OPTIONS } from '../../lib/engine/option-table.ts'
import { takeSnapshot, type ValidateOptions } from '../../lib/engine/validate.ts'
import { COMPARISON_RENDERERS } from '../../lib/format/renderers.ts'
import { isAboutGrant } from '../../lib/rules/oauth/grant.ts'
import { type ChangeFlags, withChangeFlags } from '../change-flags.ts'
import { withOptionFlags } from '../flags.ts'
import { inputName, readInput } from '../input.ts'
import { loginFileOf } from '../login/file.ts'
import { type LoginFlags, loginFor, pinnedIssuer, withLoginFlags } from '../login/flags.ts'
import { EXIT, emit, type OutputFlags, UsageError, withOutputFlags } from '../output.ts'
import { withProgress } from '../progress.ts'
import { inspectCommand } from '../stdio/engine.ts'
import { chooseServer, isUrl, type LaunchFlags, splitOperands, withLaunchFlags } from '../stdio/flags.ts'
import type { Launch } from '../stdio/launch.ts'

type LiveFlags = Omit<ValidateOptions, 'endpoint'> & LoginFlags
type CompareFlags = OutputFlags & LiveFlags & ChangeFlags & LaunchFlags

/** A file, a URL, `-`, or a stdio server. */
type Source = string | Launch

const isSaved = (source: Source): source is string => typeof source === 'string' && !isUrl(source)

/** Whether a lone word after `--` is a saved side, and not a program. */
function namesFile(word: string): boolean {
  if (word === '-' || /\.(json\w?|txt)$/i.test(word)) return true
  try {
    accessSync(word, constants.X_OK)
    return false
  } catch {
    return existsSync(word)
  }
}

async function chooseSources(operands: string[], flags: CompareFlags): Promise<[string, Source]> {
  const { own, words } = splitOperands(operands)
  const isCommand = own.length === 1 && !(words.length === 1 && namesFile(words[0] as string))
  const [first, ...rest] = isCommand ? own : operands
  const second = await chooseServer({ own: rest, words: isCommand ? words : [] }, flags)
  if (first === undefined || !second)
    throw new UsageError('Give two sides: <before>, and then <after> or -- and the command of a stdio server.')
  return [first, 'endpoint' in second ? second.endpoint : second]
}

async function savedSide(source: Source, side: 'before' | 'after'): Promise<ComparableSnapshot | undefined> {
  if (!isSaved(source)) return undefined
  const { text } = await readInput(source)
  return comparableFromText(text, side, inputName(source))
}

async function liveSide(source: Source, options: LiveFlags): Promise<ComparableSnapshot> {
  const login = await loginFor(typeof source === 'string' ? source : undefined, options)
  const snapshot = await withProgress('Reading the server', (run) =>
    typeof source === 'string'
      ? takeSnapshot({ ...options, ...run, ...login, endpoint: source })
      : inspectCommand({ ...options, ...run, ...source }, false),
  )
  // A comparison says only that we were kept out.
  for (const { message, fix } of snapshot.findings.filter(isAboutGrant))
    process.stderr.write(`${visible(`${message} ${fix}`)}\n`)
  return comparableFromSnapshot({ ...snapshot })
}

/** Files are read first, so that a bad one costs a server no request. */
async function readSides(
  first: string,
  second: Source,
  flags: CompareFlags,
): Promise<[ComparableSnapshot, ComparableSnapshot]> {
  if (first === '-' && second === '-') throw new UsageError('Only one side can come from standard input.')
  const [before, after] = [await savedSide(first, 'before'), await savedSide(second, 'after')]
  // A dump holds no price to compare with, so there is no reason to call a tool.
  const noCalls: LiveFlags = before?.toolsOnly || after?.toolsOnly ? { probe: 'none', probeTools: undefined } : {}
  const options = { ...flags, ...noCalls }
  const earlier = before ?? (await liveSide(first, options))
  // One client's secret goes to one issuer, so the first side pins it for the second.
  const issuer = flags.issuer ?? (before ? undefined : await pinnedIssuer(await loginFileOf(first), flags.clientId))
  return [earlier, after ?? (await liveSide(second, { ...options, issuer }))]
}

/** A changelog is published, so it names no folder, and no URL, which may hold a credential. */
function sourceLabel(source: Source): string {
  return isSaved(source) ? basename(inputName(source)) : 'live server'
}

async function runCompare(operands: string[], flags: CompareFlags): Promise<void> {
  const [first, second] = await chooseSources(operands, flags)
  const { failOn, ignore } = flags
  const [before, after] = await readSides(first, second, flags)
  const comparison = compareSnapshots(before, after, ignore)
  const [was, is] = [sourceLabel(first), sourceLabel(second)]
  const labels = labelsOf(before, after, was === is ? undefined : [was, is])
  // Code scanning shows a result on a file of the repository, and a URL may hold a credential.
  const file = [second, first].filter(isSaved).find((source) => source !== '-')
  await emit(flags, COMPARISON_RENDERERS, comparison, { failOn, file, labels, ignore })
  if (comparison.changes.some((change) => isSelected(change, failOn))) process.exitCode = EXIT.failed
  else process.exitCode = comparison.findings.some(leavesListsUnread) ? EXIT.unknown : EXIT.fine
}

export function define(command: Command): void {
  command
    .description('list what changed between two snapshots, and whether it breaks callers')
    .usage('[options] <before> <after> | [options] <before> -- <command...>')
    .argument(
      '[sides...]',
      'each a saved report, a tools/list dump, a URL, or - for standard input; the later one may be the command of a stdio server',
    )
  withLoginFlags(withLaunchFlags(command))
  withChangeFlags(command, 'breaking')
  withOutputFlags(withOptionFlags(command, { ...LIVE_OPTIONS, ...PROBE_OPTIONS }), COMPARISON_RENDERERS).action(
    runCompare,
  )
}
