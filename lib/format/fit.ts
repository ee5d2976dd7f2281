import { clip, plural, visible } from '../base/text.ts'
import type { Fit, FitVerdict } from '../engine/lint/fit.ts'
import { markdownCode, markdownTable, markdownText } from './markdown.ts'
import { type Style, TONES } from './style.ts'

/** Past this many rows, the tools that fit everywhere are only counted. */
const MAX_ROWS = 20
const MAX_NAME_LENGTH = 64
export const FIT_LABELS: Record<FitVerdict, string> = { pass: 'ok', warn: 'warning', fail: 'error' }

function shownRows({ targets, rows }: Fit, showName: (name: string) => string): [string, FitVerdict[]][] {
  const misfits = rows.filter(({ verdicts }) => verdicts.some((verdict) => verdict !== 'pass'))
  const listed = rows.length > MAX_ROWS ? misfits : rows
  const shown = listed.map(({ tool, verdicts }): [string, FitVerdict[]] => [
    tool === null ? '(the whole list)' : showName(clip(tool, MAX_NAME_LENGTH)),
    verdicts,
  ])
  const rest = rows.length - listed.length
  if (rest === 0) return shown
  const label = listed.length > 0 ? plural(rest, 'other tool') : `all ${plural(rest, 'tool')}`
  return [...shown, [`(${label})`, targets.map(() => 'pass')]]
}

/** The table of tools against targets. Empty when there is no tool or no target. */
export function fitAsText(fit: Fit, style: Style): string {
  if (fit.rows.length === 0 || fit.targets.length === 0) return ''
  const rows = shownRows(fit, visible)
  const targets = fit.targets.map(visible)
  const nameWidth = rows.reduce((widest, [name]) => Math.max(widest, name.length), 'Tool'.length)
  const cell = (text: string, column: number): string =>
    column === targets.length - 1 ? text : text.padEnd(Math.max(FIT_LABELS.warn.length, targets[column]?.length ?? 0))
  const lines = rows.map(([name, verdicts]) => [
    name.padEnd(nameWidth),
    ...verdicts.map((verdict, column) => style[TONES[verdict]](cell(FIT_LABELS[verdict], column))),
  ])
  const head = ['Tool'.padEnd(nameWidth), ...targets.map(cell)].map(style.bold)
  return [head, ...lines].map((cells) => cells.join('  ')).join('\n')
}

/** The table of tools against targets. Empty when there is no tool or no target. */
export function fitAsMarkdown(fit: Fit): string {
  if (fit.rows.length === 0 || fit.targets.length === 0) return ''
  const rows = shownRows(fit, markdownCode).map(([name, verdicts]) => [
    name,
    ...verdicts.map((verdict) => (verdict === 'fail' ? `**${FIT_LABELS.fail}**` : FIT_LABELS[verdict])),
  ])
  return markdownTable(['Tool', ...fit.targets.map(markdownText)], rows)
}
