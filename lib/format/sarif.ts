import type { JsonObject } from '../base/json/value.ts'
import { plural, visible } from '../base/text.ts'
import { NAME, VERSION } from '../base/version.ts'
import { ruleOf } from '../engine/catalog.ts'
import type { Finding, Severity } from '../model/finding.ts'
import { type FindingGroup, type GroupOptions, groupAggregates, toolsOf } from './groups.ts'

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' }

function toUri(name: string): string {
  const escaping = (unsafe: RegExp, text: string): string => visible(text).replace(unsafe, encodeURIComponent)
  if (/^https?:\/\//i.test(name)) return escaping(/[^\w\-.~:/?=&%[\]]+/g, name)
  const path = name.replaceAll('\\', '/').replace(/^(?:\.\/)+/, '')
  const drive = /^[A-Za-z]:(?=\/)/.exec(path)?.[0] ?? ''
  const escaped = escaping(/[^\w\-.~/@]+/g, path.slice(drive.length))
  if (drive) return `file:///${drive}${escaped}`
  return path.startsWith('/') ? `file://${escaped}` : escaped
}

function describeRule(finding: Finding): JsonObject {
  const rule = ruleOf(finding.code)
  const fix = rule?.fix ?? finding.fix
  return {
    id: finding.code,
    shortDescription: { text: rule?.title ?? finding.code },
    helpUri: rule?.source ?? finding.docs,
    help: fix ? { text: fix } : undefined,
    defaultConfiguration: { level: LEVELS[rule?.severity ?? finding.severity] },
  }
}

function messageOf({ first, others }: FindingGroup): string {
  const count = others.length > 0 && `(on ${plural(toolsOf([first, ...others]).length, 'tool')})`
  const text = [first.message, count, first.fix && `Fix: ${first.fix}`].filter(Boolean).join(' ')
  // Viewers read `[text](target)` in a message as a link.
  return visible(text).replaceAll('](', '] (')
}

function locationOf({ file, line, column, location }: Finding, fallbackUri?: string): JsonObject {
  const artifact = file ?? fallbackUri
  return {
    physicalLocation: artifact
      ? { artifactLocation: { uri: toUri(artifact) }, region: { startLine: line ?? 1, startColumn: column } }
      : undefined,
    logicalLocations: [{ fullyQualifiedName: visible(location) }],
  }
}

/** SARIF 2.1.0. `fallbackUri` is the path or URL for findings that have no file. */
export function findingsAsSarif(findings: readonly Finding[], fallbackUri?: string, options?: GroupOptions): string {
  const examples = new Map(findings.map((finding) => [finding.code, finding]))
  const codes = [...examples.keys()]
  const results = groupAggregates(findings, options).map((group) => {
    const { code, severity, pointer, target, tool } = group.first
    return {
      ruleId: code,
      ruleIndex: codes.indexOf(code),
      level: LEVELS[severity],
      message: { text: messageOf(group) },
      locations: [locationOf(group.first, fallbackUri)],
      properties: { pointer: pointer && visible(pointer), target, tool: tool && visible(tool) },
    }
  })
  const driver = { name: NAME, version: VERSION, rules: Array.from(examples.values(), describeRule) }
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  }
  return JSON.stringify(log, null, 2)
}
