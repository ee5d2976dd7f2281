import { toPointer } from '../../base/json/path.ts'
import { dig } from '../../base/json/value.ts'
import { MIB } from '../../base/limits.ts'
import type { ParseFailure } from '../../base/parse/document.ts'
import type { YamlDocument, YamlReading } from '../../base/parse/yaml.ts'
import type { YamlFlaw } from '../../base/parse/yaml-values.ts'
import { mergeSpans, type Span } from '../../base/secret-spans.ts'
import { clip, thousands } from '../../base/text.ts'
import { bySeverity, Cap } from '../../model/cap.ts'
import { spanOf } from '../../model/finish.ts'
import { isError, type Problem } from '../../model/rule.ts'
import type { ToolCheckOptions } from '../tools/index.ts'
import { type Config, decodeConfig } from './config.ts'
import { type DecodeLog, MAX_FINDINGS, MAX_MAPPINGS, type Misspelling } from './decode.ts'
import { exposedToolProblems } from './exposed.ts'
import { readGoYaml } from './go-yaml.ts'
import { serverRefusals, toolRefusals } from './loading.ts'
import { withPasteHint } from './pasted.ts'
import { callProblems } from './request.ts'
import { LOADING, SERVER } from './rules.ts'
import { secretsOfBrokenText, secretsOfDocument } from './secrets.ts'
import { securityProblems } from './security.ts'
import { misspeltKeys, serverProblems } from './server.ts'
import { newerVersionProblems } from './stricter.ts'
import { templatesOf } from './tool-templates.ts'
import { configPathsIn, pluginDocuments, readingAt } from './wasm-plugin.ts'

export { looksLikeHigress, looksLikeWasmPlugin } from './detect.ts'

export interface HigressCheck {
  /** What keeps the config from loading comes first, in the order in which Higress would meet it. */
  problems: Problem[]
  /** What an excerpt of the text must mask. */
  secrets: Span[]
  /** The server, if the config loads. */
  loaded?: { name: string; isComposed: boolean }
}

function flawProblem({ kind, path, offset, message, fix }: YamlFlaw): Problem {
  const rule = kind === 'duplicate-key' ? LOADING.yaml : LOADING.json
  return { rule, path, offset, message: `${message} Higress will not load the config.`, fix }
}

function* refusalsOf(config: Config, mistyped: Problem[]): Generator<Problem> {
  yield* serverRefusals(config)
  // Higress reads and then parses one tool after another.
  const toolIndex = ({ path: [key, index] }: Problem): number => (key === 'tools' ? Number(index) || 0 : -1)
  let next = 0
  for (const [index, tool] of (config.mode === 'rest' ? config.tools : []).entries()) {
    for (let problem = mistyped[next]; problem && toolIndex(problem) <= index; problem = mistyped[++next]) yield problem
    yield* toolRefusals(tool)
  }
  yield* mistyped.slice(next)
}

function* warningsOf(config: Config, { nextDocument }: YamlReading): Generator<Problem> {
  if (nextDocument !== undefined) {
    const message = 'Higress reads only the first YAML document, so the rest of the text is ignored.'
    const fix = 'Put each config in a file of its own.'
    yield { rule: SERVER.ignored, path: [], offset: nextDocument, message, fix }
  }
  yield* serverProblems(config)
  if (config.mode === 'rest' || config.mode === 'proxy') yield* securityProblems(config)
  if (config.mode === 'rest') yield* callProblems(config)
  yield* newerVersionProblems(config)
}

/** Leaves out what only follows from a fault at the same place, so that one mistake gives one finding. */
function* unlessAt(faults: Problem[], problems: Iterable<Problem>): Generator<Problem> {
  const places = new Set(faults.map(({ path }) => toPointer(path)))
  for (const problem of problems) if (problem.target || !places.has(toPointer(problem.path))) yield problem
}

/** Moves a refusal for a missing key to where that key is misspelt, if it is. */
function atMisspeltKeys(refusals: Problem[], misspellings: readonly Misspelling[]): Problem[] {
  const byMeant = new Map(misspellings.map((one) => [toPointer(one.path.with(-1, one.meant)), one]))
  return refusals.map((refusal) => {
    const cause = refusal.lacks?.map((path) => byMeant.get(toPointer(path))).find(Boolean)
    return cause ? { ...refusal, path: cause.path, atKey: true, fix: `Did you mean "${cause.meant}"?` } : refusal
  })
}

function unread(text: string, { cause, offset, message, fix, path = [] }: ParseFailure): HigressCheck {
  const rule = cause === 'limit' ? LOADING.pastLimit : LOADING.yaml
  const secrets = cause === 'limit' ? [{ offset: 0, length: text.length }] : secretsOfBrokenText(text)
  return { problems: [{ rule, path, offset, message, fix }], secrets }
}

/** Parsing a template costs far more time and memory than reading its text. */
const TEMPLATE_MIB = { each: 1, all: 4 }

function limitPassedBy(config: Config, { mappings }: DecodeLog): string | undefined {
  if (mappings > MAX_MAPPINGS) {
    return `${thousands(MAX_MAPPINGS)} tools, arguments and headers, where a tool counts as five`
  }
  const sizes = config.mode === 'rest' ? config.tools.flatMap(templatesOf).map(({ source }) => source.length / MIB) : []
  if (sizes.some((size) => size > TEMPLATE_MIB.each)) return `${TEMPLATE_MIB.each} MiB for one template`
  const total = sizes.reduce((sum, size) => sum + size, 0)
  return total > TEMPLATE_MIB.all ? `${TEMPLATE_MIB.all} MiB for all its templates` : undefined
}

/** A finding spells its path out twice, so a very long path counts as several findings. */
function weightOf({ path }: Problem): number {
  return 1 + Math.floor(path.reduce<number>((sum, key) => sum + String(key).length, 0) / 256)
}

const PAST_CAP: Problem = {
  rule: LOADING.pastLimit,
  severity: 'info',
  path: [],
  message: `The findings pass the limit of ${thousands(MAX_FINDINGS)}, so the rest are left out.`,
  fix: 'Correct these, and check again.',
}

/** A field, variable or function of a template. */
const TEMPLATE_NAME = /[\w.$]*/y

function spanIn(text: string, document: YamlDocument, problem: Problem): { offset: number; length: number } {
  const { index, atKey, path } = problem
  if (problem.offset !== undefined || index === undefined) {
    // A list or a mapping often starts a line below its key.
    return spanOf(problem, document, atKey || typeof dig(document.value, ...path) === 'object' ? 'key' : 'value')
  }
  const offset = document.offsetIn(path, index)
  TEMPLATE_NAME.lastIndex = offset
  return { offset, length: TEMPLATE_NAME.exec(text)?.[0].length ?? 0 }
}

function toolNameOf({ tool, path: [key, index] }: Problem, config: Config): string | undefined {
  const name = tool ?? (key === 'tools' && 'tools' in config ? config.tools[index as number]?.name : undefined)
  return name ? clip(name, 256) : undefined
}

function checkReading(text: string, reading: YamlReading, options: ToolCheckOptions, cap: Cap): HigressCheck {
  const { document, flaws } = reading
  const log: DecodeLog = { problems: [], misspellings: [], mappings: 0 }
  const config = decodeConfig(document.value, log)
  const limit = limitPassedBy(config, log)
  if (limit) {
    return unread(text, { ok: false, cause: 'limit', offset: 0, message: `The config passes the limit of ${limit}.` })
  }
  const flawed = cap.take(flaws.map(flawProblem), 'error', weightOf)
  const refused = cap.take(unlessAt(flawed, refusalsOf(config, log.problems)), 'error', weightOf)
  const refusals = flawed.concat(atMisspeltKeys(refused, log.misspellings))
  const misspelt = cap.take(unlessAt(refusals, misspeltKeys(log.misspellings)), 'warning', weightOf)
  const warnings = misspelt.concat(cap.take(unlessAt(flawed, warningsOf(config, reading)), 'warning', weightOf))
  const ofTools = unlessAt(refusals.concat(warnings), exposedToolProblems(config, options))
  const lint = cap.take(ofTools, options.profiles.length > 0 ? 'error' : 'warning', weightOf)
  const locate = (problem: Problem): Problem & { offset: number } => ({
    ...problem,
    tool: toolNameOf(problem, config),
    ...spanIn(text, document, problem),
  })
  const others = warnings.concat(lint, cap.isPassed ? PAST_CAP : []).map(locate)
  return {
    problems: refusals.map(locate).concat(others.sort((a, b) => bySeverity(a, b) || a.offset - b.offset)),
    secrets: mergeSpans(secretsOfDocument(document).concat(flaws.length > 0 ? secretsOfBrokenText(text) : [])),
    ...(refusals.length === 0 && { loaded: { name: config.name, isComposed: config.mode === 'composed' } }),
  }
}

/** Everything that is wrong with a Higress MCP config, given as YAML or JSON. Each problem has its offset. */
export function checkHigress(text: string, options: ToolCheckOptions): HigressCheck {
  const reading = readGoYaml(text)
  const check = reading.ok ? checkReading(text, reading, options, new Cap(MAX_FINDINGS)) : unread(text, reading)
  return check.loaded ? check : { ...check, problems: withPasteHint(text, check.problems) }
}

function* checksOfResource(text: string, options: ToolCheckOptions, cap: Cap): Generator<HigressCheck> {
  const reading = readGoYaml(text)
  if (!reading.ok) return yield unread(text, reading)
  for (const at of configPathsIn(reading.document.value)) {
    const { problems, secrets } = checkReading(text, readingAt(reading, at), options, cap)
    yield { problems: problems.map((problem) => ({ ...problem, path: [...at, ...problem.path] })), secrets }
  }
}

/** The same for each MCP config in the WasmPlugins of a Kubernetes manifest. Undefined if there is none. */
export function checkWasmPlugins(text: string, options: ToolCheckOptions): HigressCheck | undefined {
  const cap = new Cap(MAX_FINDINGS)
  const checks: HigressCheck[] = []
  for (const { text: resource, start } of pluginDocuments(text)) {
    for (const { problems, secrets } of checksOfResource(resource, options, cap)) {
      checks.push({
        problems: problems.map((problem) => ({ ...problem, offset: start + (problem.offset ?? 0) })),
        secrets: secrets.map((span) => ({ ...span, offset: start + span.offset })),
      })
      // The last check has said that the rest is left out.
      if (cap.isPassed) break
    }
    if (cap.isPassed) break
  }
  if (checks.length === 0) return undefined
  const problems = checks.flatMap((check) => check.problems)
  return {
    problems: problems[0] && isError(problems[0]) ? withPasteHint(text, problems) : problems,
    secrets: mergeSpans(checks.flatMap(({ secrets }) => secrets)),
  }
}
