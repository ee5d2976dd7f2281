import { groupBy } from '../base/collections.ts'
import { clip } from '../base/text.ts'
import { subjectLabel } from '../compare/change.ts'
import { CHANGE_KINDS, IMPACTS } from '../compare/kinds.ts'
import { changesWithin, type Rename, renamesIn } from '../compare/renames.ts'
import { type IgnoreRule, isIgnoredBy } from '../compare/select.ts'
import type { Change, Comparison, Impact } from '../compare/types.ts'
import { wordsAsLine } from '../compare/words.ts'
import { comparisonSummary, HEADINGS, leadOf } from './comparison.ts'
import { findingsAsMarkdown } from './findings.ts'
import { markdownCode, markdownText } from './markdown.ts'
import { comparedSize } from './size.ts'

/** What a changelog calls the two sides, such as "weather 1.2.0". */
export interface ChangelogContext {
  labels?: readonly [before: string, after: string]
  /** The comparison has left these out already. They apply again to the changes inside a renamed tool. */
  ignore?: readonly IgnoreRule[]
}

/** One thing to say of one subject. `subject` and `text` are Markdown, and either may be empty. */
interface Entry {
  impact: Impact
  title: string
  subject: string
  text: string
}

const MAX_NAME_LENGTH = 120

/** The kinds whose name does not read as a title. */
const TITLES: Partial<Record<Change['kind'], string>> = {
  'pay-to-changed': 'Payee changed',
  'destructive-tool-added': 'Tool added that may be destructive',
  'tool-no-longer-read-only': 'Tool no longer read-only',
  'mime-type-changed': 'MIME type changed',
  'x402-version-changed': 'x402 version changed',
}

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
const titleOf = ({ kind }: Change): string => TITLES[kind] ?? capitalised(kind.replaceAll('-', ' '))
const nameAsCode = (name: string): string => markdownCode(clip(name, MAX_NAME_LENGTH))

function subjectOf({ subjectType, subject, path }: Change): string {
  if (subjectType === 'server') return ''
  // The title says what a new or removed item is. Elsewhere a bare name is a tool's.
  const noun = subjectType === 'tool' || path === '' ? '' : subjectType === 'prompt' ? 'prompt ' : 'resource '
  return noun + nameAsCode(subject)
}

/** Under these kinds, the title says all but the field's name. */
const NAMES_A_FIELD = /parameter-|output-field-/
const FIELD_NAME = /"((?:[^"\\]|\\.)*)"/

function textOf(change: Change): string {
  const { kind, subjectType, subject, path, before, words } = change
  if (subjectType !== 'server' && (path === '' || kind === 'tool-no-longer-read-only')) return ''
  if (kind === 'hint-changed' && before === null) return 'hints were added'
  const lead = leadOf(change).slice(`${subjectLabel(subjectType, subject)}: `.length)
  const field = NAMES_A_FIELD.test(kind) ? FIELD_NAME.exec(lead)?.[1] : undefined
  if (field !== undefined) return markdownCode(field)
  if (!words) return markdownText(lead.replace(/\.$/, ''))
  const what = lead.replace(/^the (?:description|title)(?: of )?/, '').replace(/ ?changed:$/, '')
  return `${markdownText(what)} ${markdownCode(wordsAsLine(words))}`.trimStart()
}

function changeEntry(change: Change): Entry {
  return { impact: change.impact, title: titleOf(change), subject: subjectOf(change), text: textOf(change) }
}

function renameEntry({ noun, removed, added, from, to }: Rename): Entry {
  const isTool = noun === 'tool'
  const [old, next] = isTool ? [nameAsCode(from), nameAsCode(to)] : [textOf(removed), textOf(added)]
  return {
    impact: removed.impact,
    title: `${capitalised(noun)} renamed`,
    subject: isTool ? '' : subjectOf(added),
    text: `${old} is now ${next}${added.kind === 'required-parameter-added' ? ' (required)' : ''}`,
  }
}

/** Renames first, and then the kinds in the order in which they are declared. */
function entriesOf(changes: readonly Change[], ignore: readonly IgnoreRule[]): Entry[] {
  const renames: Rename[] = []
  let rest: Change[] = []
  // A renamed tool may hold renamed parameters, so what is found inside one is searched in turn.
  for (let found = changes; found.length > 0; ) {
    const own = renamesIn(found)
    const paired = new Set(own.flatMap(({ removed, added }) => [removed, added]))
    for (const rename of own) renames.push(rename)
    rest = rest.concat(found.filter((change) => !paired.has(change)))
    found = own.flatMap(changesWithin).filter((change) => !isIgnoredBy(change, ignore))
  }
  const byKind = groupBy(rest, ({ kind }) => kind)
  const ordered = Object.keys(CHANGE_KINDS).flatMap((kind) => byKind.get(kind) ?? [])
  return [...renames.map(renameEntry), ...ordered.map(changeEntry)]
}

const distinct = (texts: string[]): string[] => [...new Set(texts)].filter(Boolean)

/** One line for all the subjects with the same news, and for all the short news of the same subjects. */
function foldedLines(entries: readonly Entry[]): string[] {
  const byText = [...groupBy(entries, ({ text }) => text)].map(([text, own]) => ({
    text,
    subjects: distinct(own.map(({ subject }) => subject)).join(', '),
  }))
  const isFieldName = (text: string): boolean => /^`[^` ]+`$/.test(text)
  const lines = groupBy(byText, ({ text, subjects }) => (isFieldName(text) ? subjects : `${subjects}\n${text}`))
  return [...lines.values()].map((own) =>
    [own[0].subjects, own.map(({ text }) => text).join(', ')].filter(Boolean).join(': '),
  )
}

function sectionOf(impact: Impact, entries: readonly Entry[]): string {
  const items = [...groupBy(entries, ({ title }) => title)].map(([title, own]) =>
    [`- **${title}**`, ...foldedLines(own).map((line) => `  - ${line}`)].join('\n'),
  )
  return `### ${HEADINGS[impact]}\n\n${items.join('\n')}`
}

/** Release notes in Markdown: by impact and then by kind, with a rename as one entry and repeats folded. */
export function comparisonAsChangelog(comparison: Comparison, { labels, ignore = [] }: ChangelogContext = {}): string {
  const { changes, findings, tokens } = comparison
  const byImpact = groupBy(entriesOf(changes, ignore), ({ impact }) => impact)
  return [
    labels ? `## Changes from ${nameAsCode(labels[0])} to ${nameAsCode(labels[1])}` : '## Changes',
    [comparisonSummary(comparison), markdownText(comparedSize(tokens))].join(' ').trimEnd(),
    ...IMPACTS.flatMap((impact) => (byImpact.has(impact) ? sectionOf(impact, byImpact.get(impact) ?? []) : [])),
    ...(findings.length > 0 ? [`### Notes\n\n${findingsAsMarkdown(findings)}`] : []),
  ].join('\n\n')
}
