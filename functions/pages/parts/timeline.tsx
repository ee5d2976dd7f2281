import { clip, plural } from '../../../lib/base/text.ts'
import type { WordRun } from '../../../lib/compare/types.ts'
import { adviceFor } from '../advice.ts'
import type { TimelineEntry, TimelineItem } from '../timeline.ts'
import { Card, Empty, Paragraph, Pill, Time, type View } from './basics.tsx'

const CONTEXT_LENGTH = 160
const MAX_RUN_LENGTH = 2000

function Run({ run: { type, text } }: { run: WordRun }): View {
  if (type === 'removed') return <del class="fail">{clip(text, MAX_RUN_LENGTH)}</del>
  if (type === 'added') return <ins class="pass">{clip(text, MAX_RUN_LENGTH)}</ins>
  const isLong = text.length > 2 * CONTEXT_LENGTH
  return <span>{isLong ? clip(text, CONTEXT_LENGTH) + text.slice(-CONTEXT_LENGTH) : text}</span>
}

export function ChangeItem({ item: { tone, label, text, words } }: { item: TimelineItem }): View {
  return (
    <div class="change">
      {label && <Pill tone={tone}>{label}</Pill>}
      <div>
        <Paragraph text={adviceFor('monitor', text)} />
        {words && (
          <p class="diff">
            {words.map((run) => (
              <Run run={run} />
            ))}
          </p>
        )}
      </div>
    </div>
  )
}

export function Timeline({ entries }: { entries: TimelineEntry[] }): View {
  return (
    <Card title="Timeline" aside={entries.length > 0 && plural(entries.length, 'event')}>
      {entries.length > 0 ? (
        <ol class="timeline">
          {entries.map(({ id, at, tone, title, items }) => (
            <li id={id} class={tone}>
              <div class="row">
                <h3>{title}</h3>
                <Time iso={at} />
              </div>
              {items.map((item) => (
                <ChangeItem item={item} />
              ))}
            </li>
          ))}
        </ol>
      ) : (
        <Empty title="Nothing has changed">
          Outages, and changes to tools, prices and payees, will be listed here.
        </Empty>
      )}
    </Card>
  )
}
