import type { JsonObject } from '../base/json/value.ts'
import { plural, thousands, visible } from '../base/text.ts'
import { NAME, VERSION } from '../base/version.ts'
import { ruleOf } from '../engine/catalog.ts'
import { type Finding, type Severity, worstFirst } from '../model/finding.ts'
import { type FindingGroup, type GroupOptions, groupAggregates, toolsOf } from './groups.ts'

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' }

/** GitHub refuses a log with more results than this. */
const MAX_RESULTS = 25_000

/** GitHub refuses a location that is a URL, so an endpoint is written as a relative path: its host, then its path. */
function toUri(name: string): string {
  const place = /^https?:\/\/(?:[^/?#]*@)?([^?#]*)/i.exec(name)?.[1] ?? name
  const path = place.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '')
  const drive = /^[A-Za-z]:(?=\/)/.exec(path)?.[0] ?? ''
  const escaped = visible(path.slice(drive.length)).replace(/[^\w\-.~/@]+/g, encodeURIComponent)
  if (drive) return `file:///${drive}${escaped}`
  return path.startsWith('/') ? `file://${escaped}` : escaped
}

function describeRule(finding: Finding): JsonObject {
  const rule = ruleOf(finding.code)
  const title = rule?.title ?? finding.code
  const fix = rule?.fix ?? finding.fix
  return {
    id: finding.code,
    shortDescription: { text: title },
    fullDescription: { text: [`${title}.`, fix].filter(Boolean).join(' ') },
    helpUri: rule?.source ?? finding.docs,
    help: { text: fix ?? title },
    defaultConfiguration: { level: LEVELS[rule?.severity ?? finding.severity] },
  }
}

function messageOf({ first, others }: FindingGroup): string {
  const count = others.length > 0 && `(on ${plural(toolsOf([first, ...others]).length, 'tool')})`
  const text = [first.message, count, first.fix && `Fix: ${first.fix}`].filter(Boolean).join(' ')
  // Viewers read `[text](target)` in a message as a link.
  return visible(text).replaceAll('](', '] (')
}

function locationOf({ file, line, column, endLine, endColumn, location }: Finding, fallbackUri: string): JsonObject {
  const region = { startLine: line ?? 1, startColumn: column, endLine, endColumn }
  return {
    physicalLocation: { artifactLocation: { uri: toUri(file ?? fallbackUri) }, region },
    logicalLocations: [{ fullyQualifiedName: visible(location) }],
  }
}

function fixesOf({ edits, file, fix }: Finding, fallbackUri: string): JsonObject[] | undefined {
  if (!edits) return undefined
  const replacements = edits.map(({ offset, length, text }) => ({
    deletedRegion: { charOffset: offset, charLength: length },
    insertedContent: { text },
  }))
  const artifactChanges = [{ artifactLocation: { uri: toUri(file ?? fallbackUri) }, replacements }]
  return [{ description: fix ? { text: visible(fix) } : undefined, artifactChanges }]
}

/** SARIF 2.1.0, as GitHub takes it. `fallbackUri` is the path or URL for findings that have no file, which each needs. */
export function findingsAsSarif(
  findings: readonly Finding[],
  fallbackUri: string = NAME,
  options?: GroupOptions,
): string {
  const examples = new Map(findings.map((finding) => [finding.code, finding]))
  const codes = [...examples.keys()]
  const groups = groupAggregates(findings.length > MAX_RESULTS ? worstFirst(findings) : findings, options)
  const results = groups.slice(0, MAX_RESULTS).map((group) => {
    const { code, severity, pointer, target, tool } = group.first
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: messageOf(group) },
      locations: [locationOf(group.first, fallbackUri)],
      fixes: fixesOf(group.first, fallbackUri),
      properties: { pointer: pointer && visible(pointer), target, tool: tool && visible(tool) },
    }
  })
  const leftOut = groups.length - results.length
  const text = `The mildest ${plural(leftOut, 'result')} are left out, since GitHub takes ${thousands(MAX_RESULTS)} at most.`
  const invocation = {
    executionSuccessful: true,
    toolExecutionNotifications: [{ level: 'warning', message: { text } }],
  }
  const driver = { name: NAME, version: VERSION, rules: Array.from(examples.values(), describeRule) }
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      { tool: { driver }, columnKind: 'utf16CodeUnits', results, ...(leftOut > 0 && { invocations: [invocation] }) },
    ],
  }
  return JSON.stringify(log, null, 2)
}
