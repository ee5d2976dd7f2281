import { groupBy } from '../../base/collections.ts'
import { listSome, quote, thousands, visible } from '../../base/text.ts'
import { markdownCode, markdownTable, markdownText } from '../../format/markdown.ts'
import { asJson, type Renderers } from '../../format/render.ts'
import type { Style } from '../../format/style.ts'
import type { SettingChange, SyncResult, SyncStep } from './result.ts'

const MARKS: Record<SyncStep['action'], [string, keyof Style]> = {
  create: ['+', 'green'],
  update: ['~', 'yellow'],
  delete: ['-', 'red'],
  unchanged: ['=', 'dim'],
  extra: ['?', 'cyan'],
}

const SHOWN_ONCE = 'Keep these now. They are not shown again.'

function describeChange({ field, before, after }: SettingChange): string {
  return after === undefined ? field : `${field} ${quote(before)} → ${quote(after)}`
}

function noteOf({ action, changes = [], outcome, error }: SyncStep, dryRun: boolean): string {
  if (action === 'extra') return 'not in the file; --prune deletes it'
  const what = changes.map(describeChange).join(', ')
  if (outcome === 'failed') return `failed: ${error}`
  if (error && dryRun) return `would fail: ${error}`
  return outcome === 'planned' && !dryRun ? `not done${what && `: ${what}`}` : what
}

function secretsOf({ key, token, webhooks = [] }: SyncStep): [key: string, what: string, secret: string][] {
  const secrets = webhooks.map(({ index, secret }): [string, string, string] => [key, `webhooks[${index}]`, secret])
  return token ? [[key, 'token', token], ...secrets] : secrets
}

/** One line for each reason, since a registry has thousands of servers. */
function skippedLines({ skipped = [] }: SyncResult, show: (key: string) => string): string[] {
  return Array.from(
    groupBy(skipped, ({ reason }) => reason),
    ([reason, same]) => `Skipped ${listSome(same.map(({ key }) => show(key)))}: ${reason}`,
  )
}

function summaryOf({ dryRun, steps }: SyncResult): string {
  const count = (holds: (step: SyncStep) => boolean): string => thousands(steps.filter(holds).length)
  const changes = (['create', 'update', 'delete'] as const).map((action) =>
    dryRun
      ? `${count((step) => step.action === action)} to ${action}`
      : `${count((step) => step.action === action && step.outcome === 'done')} ${action}d`,
  )
  const left = dryRun ? '0' : count(({ outcome }) => outcome === 'planned' || outcome === 'failed')
  const parts = [...changes, `${count(({ action }) => action === 'unchanged')} unchanged`]
  return `${dryRun ? 'Dry run: ' : ''}${parts.join(', ')}${left === '0' ? '' : `, ${left} not done`}.`
}

function worthALine({ steps }: SyncResult): SyncStep[] {
  return steps.filter(({ action }) => action !== 'unchanged')
}

function syncAsText(result: SyncResult, style: Style): string {
  const lines = worthALine(result).map((step) => {
    const [mark, tone] = MARKS[step.action]
    const id = step.id && style.dim(visible(step.id))
    const action = style[tone](`${mark} ${step.action.padEnd(6)}`)
    return [action, visible(step.key), id, visible(noteOf(step, result.dryRun))].filter(Boolean).join('  ')
  })
  const secrets = result.steps.flatMap(secretsOf).map((cells) => `  ${cells.map(visible).join('  ')}`)
  const blocks = [
    lines,
    skippedLines(result, visible),
    secrets.length > 0 ? [style.bold(SHOWN_ONCE), ...secrets] : [],
    [summaryOf(result)],
  ]
  return blocks.flatMap((block) => block.join('\n') || []).join('\n\n')
}

function syncAsMarkdown(result: SyncResult): string {
  const rows = worthALine(result).map((step) => [
    step.action,
    markdownCode(step.key),
    step.id ? markdownCode(step.id) : '',
    markdownText(noteOf(step, result.dryRun)),
  ])
  const secrets = result.steps.flatMap(secretsOf).map((cells) => cells.map(markdownCode))
  return [
    `**${summaryOf(result)}**`,
    rows.length > 0 && markdownTable(['Action', 'Key', 'Monitor', 'Details'], rows),
    ...skippedLines(result, markdownCode),
    secrets.length > 0 && `${SHOWN_ONCE}\n\n${markdownTable(['Key', 'Secret of', 'Value'], secrets)}`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

export const SYNC_RENDERERS: Renderers<SyncResult> = { text: syncAsText, json: asJson, markdown: syncAsMarkdown }
