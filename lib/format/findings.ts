import { clip, listSome, plural, visible } from '../base/text.ts'
import { type Excerpt, type Finding, SEVERITIES } from '../model/finding.ts'
import { countTools, type FindingGroup, type GroupOptions, groupRepeats, toolsOf } from './groups.ts'
import { markdownCode, markdownText } from './markdown.ts'
import { type Style, TONES } from './style.ts'

export interface FindingsOptions extends GroupOptions {
  excerptOf?(finding: Finding): Excerpt | undefined
}

const MAX_PLACES = 20
const MAX_COLLAPSED_TOOLS = 3
const MAX_NAME_LENGTH = 160

/** A finding's place: `tools.json:3:9` in a file, or else its location. */
export function placeOf({ file, line, column, location }: Finding): string {
  if (line === undefined) return file === undefined ? location : `${file} ${location}`
  const position = column === undefined ? `${line}` : `${line}:${column}`
  return file === undefined ? `${location} (line ${position})` : `${file}:${position}`
}

/** "2 errors, 1 warning, 3 notes", or "no findings". */
export function countFindings(findings: readonly Finding[]): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length
    return count > 0 ? [plural(count, severity === 'info' ? 'note' : severity)] : []
  })
  return counts.join(', ') || 'no findings'
}

function subjectsOf({ tool, target, location }: Finding, show: (name: string) => string): string {
  const isNamedAlready = location === `probe(${tool})`
  const subjects = [
    tool && !isNamedAlready && `tool ${show(clip(tool, MAX_NAME_LENGTH))}`,
    target && `for ${show(target)}`,
  ]
  return subjects.filter(Boolean).join(' ')
}

function briefPlace({ file, tool, line, location }: Finding, firstFile?: string): string {
  if (file !== firstFile) return line === undefined ? `${file} ${location}` : `${file}:${line}`
  if (!tool) return line === undefined ? location : `line ${line}`
  return `${clip(tool, MAX_NAME_LENGTH)} (${line === undefined ? location : `line ${line}`})`
}

/** The sentence that stands for the rest of a group. */
function repeatsOf({ first, others, collapsed }: FindingGroup, show: (name: string) => string): string | undefined {
  if (others.length === 0) return undefined
  if (collapsed) {
    const all = [first, ...others]
    const tools = toolsOf(all).map((tool) => show(clip(tool, MAX_NAME_LENGTH)))
    const files = new Set(all.map(({ file }) => file)).size
    const extent = `${plural(countTools(all), 'tool')} in ${files > 1 ? plural(files, 'file') : 'all'}`
    return `Likewise on ${extent}: ${listSome(tools, MAX_COLLAPSED_TOOLS)}`
  }
  const places = others.map((finding) => show(briefPlace(finding, first.file)))
  return `Also in ${plural(places.length, 'more place')}: ${listSome(places, MAX_PLACES)}`
}

function excerptLines(finding: Finding, { text, caret }: Excerpt, style: Style): string[] {
  const number = String(finding.line)
  return [
    `${style.dim(`${number} |`)} ${text}`,
    `${style.dim(`${' '.repeat(number.length)} |`)} ${' '.repeat(caret)}${style[TONES[finding.severity]]('^')}`,
  ]
}

function groupAsText(group: FindingGroup, style: Style, { excerptOf }: FindingsOptions): string {
  const { first } = group
  const heading = [
    style.bold(style[TONES[first.severity]](first.severity)),
    style.bold(visible(first.code)),
    visible(placeOf(first)),
    first.tool || first.target ? style.dim(subjectsOf(first, visible)) : '',
  ]
  const excerpt = excerptOf?.(first)
  const repeats = repeatsOf(group, visible)
  const body = [
    visible(first.message),
    ...(excerpt ? excerptLines(first, excerpt, style) : []),
    ...(first.fix ? [`${style.green('Fix:')} ${visible(first.fix)}`] : []),
    ...(repeats ? [style.dim(repeats)] : []),
  ]
  return [heading.filter(Boolean).join('  '), ...body.map((line) => `  ${line}`)].join('\n')
}

/** One short block for each finding, errors first. Empty when there are none. */
export function findingsAsText(findings: readonly Finding[], style: Style, options: FindingsOptions = {}): string {
  return groupRepeats(findings, options)
    .map((group) => groupAsText(group, style, options))
    .join('\n\n')
}

function groupAsMarkdown(group: FindingGroup): string {
  const { first } = group
  const heading = `**${first.severity}** ${markdownCode(first.code)} at ${markdownCode(placeOf(first))}`
  const subjects = subjectsOf(first, markdownCode)
  const details = [first.fix && `Fix: ${markdownText(first.fix)}`, repeatsOf(group, markdownCode)]
  return [
    `- ${heading}${subjects && `, ${subjects}`}: ${markdownText(first.message)}`,
    ...details.filter(Boolean).map((detail) => `  - ${detail}`),
  ].join('\n')
}

/** A list with an item for each finding, errors first. Empty when there are none. */
export function findingsAsMarkdown(findings: readonly Finding[], options: GroupOptions = {}): string {
  return groupRepeats(findings, options).map(groupAsMarkdown).join('\n')
}
