import { plural, visible } from '../../lib/base/text.ts'
import type { LintedFile } from '../../lib/engine/lint/result.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from '../../lib/format/findings.ts'
import { fitAsMarkdown, fitAsText } from '../../lib/format/fit.ts'
import { findingsAsSuite, junitXml } from '../../lib/format/junit.ts'
import { markdownCode, markdownText } from '../../lib/format/markdown.ts'
import { type Style, TONES } from '../../lib/format/style.ts'
import { type Finding, verdictOf } from '../../lib/model/finding.ts'
import { asJson, emit } from '../output.ts'
import type { LintFlags } from './flags.ts'
import type { LintSettings } from './settings.ts'

/** A file's findings, or with no `linted`, the reason that it was refused. */
export interface Outcome {
  name: string
  findings: Finding[]
  linted?: LintedFile
}

interface View extends Outcome {
  /** The findings that reach `--min-severity`. */
  shown: Finding[]
}

function describe({ findings, shown, linted }: View, { setup }: LintSettings): string {
  if (!linted) return 'not linted'
  const { type, host, toolCount, protocolVersion } = linted.result
  const subject = toolCount === undefined ? type : plural(toolCount, 'tool')
  const judgedBy = [
    protocolVersion && `MCP ${protocolVersion}`,
    host,
    ...(toolCount === undefined ? [] : setup.targets),
  ]
  const basis = judgedBy.filter(Boolean).join(', ')
  const hidden = findings.length - shown.length
  return `${subject}${basis && ` (${basis})`}: ${countFindings(findings)}${hidden > 0 ? ` (${hidden} not shown)` : ''}`
}

function total(views: readonly View[]): string {
  const refused = views.filter(({ linted }) => !linted).length
  const counts = countFindings(views.flatMap(({ linted, findings }) => (linted ? findings : [])))
  const files = plural(views.length - refused, 'file')
  return `${files}: ${counts}${refused > 0 ? `. ${plural(refused, 'other')} could not be linted` : ''}`
}

function fitOf({ linted }: View): LintedFile['result']['fit'] {
  const fit = linted?.result.fit
  return fit && fit.targets.length > 1 ? fit : undefined
}

function asText(views: readonly View[], settings: LintSettings, style: Style): string {
  const details = views.flatMap((view) => {
    if (!view.linted) return []
    const fit = fitOf(view)
    const table = fit ? fitAsText(fit, style) : ''
    return [
      findingsAsText(view.shown, style, { expand: settings.expand, excerptOf: view.linted.excerptOf }),
      table && views.length > 1 ? `${visible(view.name)}\n${table}` : table,
    ]
  })
  const summaries = views.map((view) => {
    const verdict = verdictOf(view.findings)
    return `${style.bold(style[TONES[verdict]](verdict))}  ${visible(view.name)}  ${visible(describe(view, settings))}`
  })
  const ending = views.length > 1 ? style.bold(total(views)) : ''
  return [...details, summaries.join('\n'), ending].filter(Boolean).join('\n\n')
}

function asMarkdown(views: readonly View[], settings: LintSettings): string {
  const sections = views.flatMap((view) => {
    const fit = fitOf(view)
    return [
      `## ${markdownCode(view.name)}`,
      `**${verdictOf(view.findings)}**, ${markdownText(describe(view, settings))}`,
      findingsAsMarkdown(view.shown, settings),
      fit && fitAsMarkdown(fit),
    ]
  })
  return ['# MCP lint', views.length > 1 && total(views), ...sections].filter(Boolean).join('\n\n')
}

/** For one file this is what `lint()` gives, and more. */
function asData(views: readonly View[], { setup }: LintSettings): unknown {
  const files = views.map(({ name, findings, linted }) => ({
    file: name,
    ...linted?.result,
    verdict: verdictOf(findings),
    findings: undefined,
  }))
  return {
    type: files.length === 1 ? files[0]?.type : undefined,
    verdict: verdictOf(views.flatMap(({ findings }) => findings)),
    targets: setup.targets,
    findings: views.flatMap(({ shown }) => shown),
    files,
  }
}

export async function printReport(
  outcomes: readonly Outcome[],
  flags: LintFlags,
  settings: LintSettings,
): Promise<void> {
  const views = outcomes.map((outcome) => ({
    ...outcome,
    shown: outcome.findings.filter(({ severity }) => settings.shown.includes(severity)),
  }))
  const { format, out } = flags
  if (format === 'sarif') {
    // SARIF describes its rules from the whole catalog, which is slow to load.
    const { findingsAsSarif } = await import('../../lib/format/sarif.ts')
    const findings = views.flatMap(({ shown }) => shown)
    return emit({ format, out }, { sarif: () => findingsAsSarif(findings, undefined, settings) })
  }
  const text = (style: Style): string => asText(views, settings, style)
  const renderers = {
    text,
    human: text,
    json: () => asJson(asData(views, settings)),
    markdown: () => asMarkdown(views, settings),
    junit: () => junitXml(views.map(({ name, shown }) => findingsAsSuite(name, shown))),
  }
  return emit<keyof typeof renderers>({ format, out }, renderers)
}
