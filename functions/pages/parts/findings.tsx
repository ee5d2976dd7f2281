import type { Child } from 'hono/jsx'
import { clip, listSome, plural, visible } from '../../../lib/base/text.ts'
import { countFindings } from '../../../lib/format/findings.ts'
import { type FindingGroup, groupByRule, toolsOf } from '../../../lib/format/groups.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import { adviceFor, type Front } from '../advice.ts'
import { rulePath } from '../rule-path.ts'
import { TONE_OF } from '../tones.ts'
import { Empty, Fold, Pill, Prose, SourceLink, type View } from './basics.tsx'
import { toolLabel } from './tools.tsx'

const MAX_LOCATION_LENGTH = 200

/** What the page around the list adds to it. */
export interface FindingContext {
  /** Whose fields the advice names. A form's, when absent. */
  front?: Front
  /** False where no instance serves the rules' entries, as in a file. */
  ruleLinks?: boolean
  /** The link to a tool's own entry on the page. */
  toolHref?(name: string): string | undefined
  /** Replaces the finding's location. */
  place?(finding: Finding): Child
  /** Buttons or links, below the finding's text. */
  actions?(finding: Finding): Child
}

interface ItemProps {
  finding: Finding
  context: FindingContext
}

function Code({ finding: { code }, context: { ruleLinks = true } }: ItemProps): View {
  const name = <strong class="mono">{visible(code)}</strong>
  return ruleLinks ? (
    <a href={rulePath(code)} target="_blank" rel="noreferrer">
      {name}
    </a>
  ) : (
    name
  )
}

function ToolName({ name, context }: { name: string; context: FindingContext }): View {
  const [text, href] = [toolLabel(name), context.toolHref?.(name)]
  return href ? (
    <a class="tool-name mono" href={href}>
      {text}
    </a>
  ) : (
    <span class="tool-name mono">{text}</span>
  )
}

/** A finding in a list of tools lacks a tool's name only if the tool does. */
function UnnamedTool({ finding: { location } }: { finding: Finding }): View | null {
  const [, index] = /^(?:result\.)?tools\[(\d+)\]/.exec(location) ?? []
  return index ? <span class="tool-name">{`Tool number ${Number(index) + 1}, which has no name`}</span> : null
}

export function FindingLocation({ finding: { location, line } }: { finding: Finding }): View {
  const path = <code>{visible(clip(location, MAX_LOCATION_LENGTH))}</code>
  if (line === undefined) return <span class="place">{path}</span>
  return (
    <span class="place">
      {path}, <span>{`line ${line}`}</span>
    </span>
  )
}

/** One finding of a group. What it shares with the group's `first` is not said again. */
function Occurrence({ finding, first, context }: ItemProps & { first?: Finding }): View {
  const { tool, message, fix, docs } = finding
  // A probe's location is only "mcp". In a file, that may be a key.
  const hasPlace = finding.location !== 'mcp' || finding.line !== undefined
  const { front = 'form' } = context
  const actions = context.actions?.(finding)
  return (
    <>
      {hasPlace && (
        <div class="row">
          {tool ? <ToolName name={tool} context={context} /> : <UnnamedTool finding={finding} />}
          {context.place?.(finding) ?? <FindingLocation finding={finding} />}
        </div>
      )}
      {message !== first?.message && (
        <p>
          <Prose text={adviceFor(front, message)} /> {!first && <SourceLink href={docs}>Source</SourceLink>}
        </p>
      )}
      {fix && fix !== first?.fix && (
        <p class="fix">
          <strong>Fix:</strong> <Prose text={adviceFor(front, fix)} />
        </p>
      )}
      {actions && <div class="row">{actions}</div>}
    </>
  )
}

function Others({ group: { first, others }, context }: { group: FindingGroup; context: FindingContext }): View {
  const names = toolsOf(others).filter((name) => name !== first.tool)
  const named = listSome(names.map(toolLabel))
  return (
    <details class="more others">
      <summary>
        {`Also in ${plural(others.length, 'more place')}`}
        {named && <span class="muted">{`: ${named}`}</span>}
      </summary>
      <ul>
        {others.map((finding) => (
          <li class="finding">
            <Occurrence finding={finding} first={first} context={context} />
          </li>
        ))}
      </ul>
    </details>
  )
}

function Group({ group, context }: { group: FindingGroup; context: FindingContext }): View {
  const { first, others } = group
  const tools = toolsOf([first, ...others]).length
  return (
    <li class="finding-group">
      <div class="row">
        <Pill tone={TONE_OF[first.severity]}>{first.severity}</Pill>
        <Code finding={first} context={context} />
        {first.target && <span class="muted">{`for ${visible(first.target)}`}</span>}
        {tools > 1 && <span class="muted">{`in ${plural(tools, 'tool')}`}</span>}
      </div>
      <div class="finding">
        <Occurrence finding={first} context={context} />
      </div>
      {others.length > 0 && <Others group={group} context={context} />}
    </li>
  )
}

export interface FindingListProps extends FindingContext {
  findings: readonly Finding[]
  /** The number of findings, where only the worst are given. */
  total?: number
  /** The number of groups to show before the rest is folded. All, when absent. */
  unfolded?: number
}

/** The findings, errors first, with one entry for each rule and target. */
export function FindingList({ findings, total = findings.length, unfolded, ...context }: FindingListProps): View {
  if (total === 0) return <Empty title="Nothing to fix">No rule had anything to say.</Empty>
  const groups = groupByRule(findings)
  // A fold around one group would save no room.
  const folded = unfolded !== undefined && groups.length > unfolded + 1 ? groups.splice(unfolded) : []
  const items = (some: FindingGroup[]): View[] => some.map((group) => <Group group={group} context={context} />)
  return (
    <>
      <ul class="items">
        {items(groups)}
        {total > findings.length && (
          <li class="muted">{`And ${plural(total - findings.length, 'more finding')}, none of them worse.`}</li>
        )}
      </ul>
      {folded.length > 0 && (
        <Fold label={`The rest: ${countFindings(folded.flatMap(({ first, others }) => [first, ...others]))}`}>
          <ul class="items">{items(folded)}</ul>
        </Fold>
      )}
    </>
  )
}
