import { plural, visible } from '../base/text.ts'
import type { LintedFile } from '../engine/lint/file-check.ts'
import { type Excerpt, type Finding, verdictOf } from '../model/finding.ts'
import { briefFindings } from './brief.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from './findings.ts'
import { fitAsMarkdown, fitAsText } from './fit.ts'
import { findingsAsSuite, junitXml } from './junit.ts'
import { markdownCode, markdownText } from './markdown.ts'
import { asJson, type Renderers } from './render.ts'
import { sizeByTool } from './size.ts'
import { type Style, TONES } from './style.ts'

/** A file's findings, or with no `linted`, the reason that it was refused. */
export interface LintOutcome {
  name: string
  findings: Finding[]
  linted?: LintedFile
}

interface FileView extends LintOutcome {
  /** The findings that are severe enough to be shown. */
  shown: Finding[]
}

export interface LintRun {
  views: readonly FileView[]
  targets: string[]
  /** Lists every finding by itself. */
  expand?: boolean
  /** Warnings about the run's options, which belong to no file. */
  aboutOptions?: Finding[]
}

function describe({ findings, shown, linted }: FileView, targets: string[]): string {
  if (!linted) return 'not linted'
  const { type, host, toolCount, protocolVersion } = linted.result
  const subject = toolCount === undefined ? type : plural(toolCount, 'tool')
  const judgedBy = [protocolVersion && `MCP ${protocolVersion}`, host, ...(toolCount === undefined ? [] : targets)]
  const basis = judgedBy.filter(Boolean).join(', ')
  const hidden = findings.length - shown.length
  return `${subject}${basis && ` (${basis})`}: ${countFindings(findings)}${hidden > 0 ? ` (${hidden} not shown)` : ''}`
}

function total(views: readonly FileView[]): string {
  const refused = views.filter(({ linted }) => !linted).length
  const counts = countFindings(views.flatMap(({ linted, findings }) => (linted ? findings : [])))
  const files = plural(views.length - refused, 'file')
  return `${files}: ${counts}${refused > 0 ? `. ${plural(refused, 'other')} could not be linted` : ''}`
}

function fitOf({ linted }: FileView): LintedFile['result']['fit'] {
  const fit = linted?.result.fit
  return fit && fit.targets.length > 1 ? fit : undefined
}

function sizeOf({ linted }: FileView, expand?: boolean): string {
  return sizeByTool(linted?.result.tokens, expand ? Number.POSITIVE_INFINITY : undefined)
}

/** With more files than this, only those with findings are listed, each on one line. */
const MANY_FILES = 20

function listedViews({ views, expand }: LintRun): { listed: readonly FileView[]; isBrief: boolean } {
  const isBrief = views.length > MANY_FILES && !expand
  const hasFindings = ({ shown, findings }: FileView): boolean => shown.length > 0 || verdictOf(findings) !== 'pass'
  return { listed: isBrief ? views.filter(hasFindings) : views, isBrief }
}

function shownFindings(views: readonly FileView[]): Finding[] {
  return views.flatMap(({ linted, shown }) => (linted ? shown : []))
}

function asText(run: LintRun, style: Style): string {
  const { views, targets, expand } = run
  const { listed, isBrief } = listedViews(run)
  const byName = new Map(views.map(({ name, linted }) => [name, linted]))
  const excerptOf = (finding: Finding): Excerpt | undefined => byName.get(finding.file ?? '')?.excerptOf(finding)
  const details = findingsAsText(shownFindings(views), style, { expand, excerptOf, acrossFiles: isBrief })
  const tables = (isBrief ? [] : views).map((view) => {
    const fit = fitOf(view)
    const table = fit ? fitAsText(fit, style) : ''
    return table && views.length > 1 ? `${visible(view.name)}\n${table}` : table
  })
  const summaries = listed.map((view) => {
    const verdict = verdictOf(view.findings)
    const line = `${style.bold(style[TONES[verdict]](verdict))}  ${visible(view.name)}  ${visible(describe(view, targets))}`
    const size = !isBrief && sizeOf(view, expand)
    return size ? `${line}\n      ${style.dim(size)}` : line
  })
  const ending = views.length > 1 ? style.bold(total(views)) : ''
  return [details, ...tables, summaries.join('\n'), ending].filter(Boolean).join('\n\n')
}

function asMarkdown(run: LintRun): string {
  const { views, targets, expand } = run
  const { listed, isBrief } = listedViews(run)
  const summary = (view: FileView): string =>
    `**${verdictOf(view.findings)}**, ${markdownText(describe(view, targets))}`
  const sectionOf = (view: FileView): (string | undefined)[] => {
    const fit = fitOf(view)
    return [
      `## ${markdownCode(view.name)}`,
      summary(view),
      markdownText(sizeOf(view, expand)),
      findingsAsMarkdown(view.shown, { expand }),
      fit && fitAsMarkdown(fit),
    ]
  }
  const sections = isBrief
    ? [
        findingsAsMarkdown(
          listed.flatMap(({ shown }) => shown),
          { acrossFiles: true },
        ),
        listed.length > 0 && '## Files with findings',
        listed.map((view) => `- ${markdownCode(view.name)}: ${summary(view)}`).join('\n'),
      ]
    : views.flatMap(sectionOf)
  return ['# MCP lint', views.length > 1 && total(views), ...sections].filter(Boolean).join('\n\n')
}

/** The JSON document. For one file, it holds all that `lint()` gives. */
function asData({ views, targets, aboutOptions = [] }: LintRun): unknown {
  const files = views.map(({ name, findings, linted }) => ({
    file: name,
    ...linted?.result,
    verdict: verdictOf(findings),
    findings: undefined,
  }))
  return {
    type: files.length === 1 ? files[0]?.type : undefined,
    verdict: verdictOf([...aboutOptions, ...views.flatMap(({ findings }) => findings)]),
    targets,
    findings: [...aboutOptions, ...views.flatMap(({ shown }) => shown)],
    files,
  }
}

/** SARIF describes its rules from the whole catalog, which is slow to load, so it is imported on demand. */
async function asSarif({ views, expand }: LintRun): Promise<string> {
  const { findingsAsSarif } = await import('./sarif.ts')
  const findings = views.flatMap(({ shown }) => shown)
  return findingsAsSarif(findings, undefined, { expand })
}

function briefLines(view: FileView): string[] {
  const { linted, shown } = view
  const size = sizeOf(view)
  const basis = linted && `Checked as ${linted.result.type}, with ${countFindings(shown)}.`
  return [
    linted ? `Verdict: ${linted.result.verdict}. ${basis}` : 'Not linted.',
    ...(size ? [`Size: ${size}`] : []),
    ...briefFindings(shown),
  ]
}

export const LINT_RENDERERS = {
  text: asText,
  json: (run) => asJson(asData(run)),
  markdown: asMarkdown,
  sarif: asSarif,
  junit: ({ views }) => junitXml(views.map(({ name, shown }) => findingsAsSuite(name, shown))),
  brief: ({ views }) => views.flatMap(briefLines).join('\n'),
} satisfies Renderers<LintRun>
