import { groupBy } from '../../../lib/base/collections.ts'
import { stringOrNull } from '../../../lib/base/json/value.ts'
import { clip, plural, thousands, visible } from '../../../lib/base/text.ts'
import type { FitVerdict } from '../../../lib/engine/lint/fit.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { groupByRule } from '../../../lib/format/groups.ts'
import { type ToolRow, toolRows } from '../../../lib/format/overview.ts'
import { fitOf } from '../../../lib/format/report-fit.ts'
import { toolSize } from '../../../lib/format/size.ts'
import { mayCharge, unseenPrices } from '../../../lib/format/tried.ts'
import { type Finding, verdictOf } from '../../../lib/model/finding.ts'
import { offersByTool, type Report } from '../../../lib/model/report.ts'
import { adviceFor, type Front } from '../advice.ts'
import { TONE_OF, type Tone } from '../tones.ts'
import { Card, Fold, Pill, Prose, type View } from './basics.tsx'
import { SelectField, TextField } from './fields.tsx'
import { FitList, FitPills, toolLabel } from './tools.tsx'

const MAX_DESCRIPTION_LENGTH = 2000
/** A longer list gets a filter, and all but its first few tools are folded. */
const MAX_SHORT_LIST = 8
const UNFOLDED = 4

const KIND_TONES: Record<ToolRow['kind'], Tone> = { paid: 'info', free: 'pass', unknown: 'unknown' }

const PRICE_LABELS = { paid: 'paid', free: 'free', unknown: 'price unknown' }
const CALL_LABELS = { paid: 'paid', free: 'answered', unknown: 'not seen' }
type KindLabels = typeof PRICE_LABELS

const WORST_FIRST: FitVerdict[] = ['fail', 'warn', 'pass']
const PROBLEM_TRAITS = { fail: ['problem', 'error'], warn: ['problem'], pass: ['sound'] }

export interface ListedTool extends ToolRow {
  /** The id of its element. A name could be any text. */
  anchor: string
  description: string
  /** That of its first offer. */
  price?: string
  findings: Finding[]
  verdict: FitVerdict
  /** What the filter can choose it by. */
  traits: string[]
}

/** A report's tools: those with errors first, then those with warnings, and the paid ones first among equals. */
export function listedTools(report: Report): ListedTool[] {
  const descriptions = new Map(report.entries.tools.map(({ name, description }) => [name, stringOrNull(description)]))
  const findingsByTool = groupBy(report.findings, ({ tool = '' }) => tool)
  const offers = offersByTool(report)
  const tools = toolRows(report).map((row, index) => {
    const findings = findingsByTool.get(row.name) ?? []
    const verdict = verdictOf(findings)
    const traits = [row.kind, ...PROBLEM_TRAITS[verdict]]
    const [description, price] = [descriptions.get(row.name) ?? '', offers.get(row.name)?.options[0]?.price]
    return { ...row, anchor: `tool-${index}`, description, price, findings, verdict, traits }
  })
  return tools.sort((a, b) => WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict))
}

function briefFindings(findings: Finding[], front: Front): View[] {
  return groupByRule(findings).map(({ first, others }) => (
    <p>
      <Pill tone={TONE_OF[first.severity]}>{first.severity}</Pill> <Prose text={adviceFor(front, first.message)} />
      {others.length > 0 && ` Also in ${plural(others.length, 'more place')}.`}
    </p>
  ))
}

interface ToolProps {
  tool: ListedTool
  labels: KindLabels
  front: Front
  fit: View | false
}

function Tool({ tool, labels, front, fit }: ToolProps): View {
  const { name, anchor, kind, lines, tokens, description, price, findings, verdict, traits } = tool
  const problems = findings.filter(({ severity }) => severity !== 'info')
  return (
    <details class="disclosure tool" id={anchor} data-traits={traits.join(' ')}>
      <summary>
        <span class="row">
          <strong class="mono" data-searched>
            {toolLabel(name)}
          </strong>
          {problems.length > 0 && <Pill tone={verdict}>{countFindings(problems)}</Pill>}
          <Pill tone={KIND_TONES[kind]}>{labels[kind]}</Pill>
          {price && <span class="price">{visible(price)}</span>}
          <span class="hint">{toolSize(tokens)}</span>
        </span>
      </summary>
      <div class="stack">
        {description && (
          <p class="muted" data-searched>
            {visible(clip(description, MAX_DESCRIPTION_LENGTH).replace(/[\t\n\r]/g, ' '))}
          </p>
        )}
        {lines.map(
          (line) => line !== labels[kind] && <p class={kind === 'paid' ? 'price' : 'hint'}>{visible(line)}</p>,
        )}
        {fit}
        {briefFindings(findings, front)}
      </div>
    </details>
  )
}

/** client/report.ts makes it work, and it is not shown without that. */
function Filter({ tools, labels }: { tools: ListedTool[]; labels: KindLabels }): View {
  const choices = { problem: 'with an error or a warning', error: 'with an error', sound: 'with neither', ...labels }
  const options = Object.entries(choices).flatMap(([trait, label]): [string, string][] => {
    const { length } = tools.filter(({ traits }) => traits.includes(trait))
    return length > 0 ? [[trait, `${label.replace(/^./, (first) => first.toUpperCase())} (${thousands(length)})`]] : []
  })
  return (
    <search class="tool-filter inset" aria-label="Tools">
      <TextField id="tool-words" type="search" label="Find a tool" placeholder="Name or description" />
      <SelectField id="tool-trait" label="Show" unset="All tools" options={options} />
      <p id="tool-matches" class="hint" role="status" />
    </search>
  )
}

export function ToolsCard({ report, tools, front }: { report: Report; tools: ListedTool[]; front: Front }): View {
  const { targets, rows } = fitOf(report)
  const fits = new Map(rows.map(({ tool, verdicts }) => [tool, verdicts]))
  const wholeList = fits.get(null)
  const labels = mayCharge(report) ? PRICE_LABELS : CALL_LABELS
  const hint = unseenPrices(report) ?? report.coverage.hint
  const counts = Object.entries({ problem: 'with a problem', paid: 'paid' }).flatMap(([trait, label]) => {
    const { length } = tools.filter(({ traits }) => traits.includes(trait))
    return length > 0 ? `${thousands(length)} ${label}` : []
  })
  const items = tools.map((tool) => {
    const fit = targets.length > 0 && <FitPills targets={targets} verdicts={fits.get(tool.name) ?? []} />
    return <Tool tool={tool} labels={labels} front={front} fit={fit} />
  })
  const isLong = tools.length > MAX_SHORT_LIST
  return (
    <Card id="tools" title="Tools" aside={[plural(tools.length, 'tool'), ...counts].join(', ')}>
      {hint && (
        <p class="inset hint">
          <Prose text={adviceFor(front, hint)} />
        </p>
      )}
      {isLong && <Filter tools={tools} labels={labels} />}
      {wholeList && <FitList fit={{ targets, rows: [{ tool: null, verdicts: wholeList }] }} />}
      {isLong ? items.slice(0, UNFOLDED) : items}
      {isLong && <Fold label={plural(tools.length - UNFOLDED, 'more tool')}>{items.slice(UNFOLDED)}</Fold>}
    </Card>
  )
}
