import { clip, listSome, plural, visible } from '../../../lib/base/text.ts'
import type { FindingGroup } from '../../../lib/format/groups.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import { TONE_OF } from '../tones.ts'
import { Empty, Pill, Prose, SourceLink, type View } from './basics.tsx'

/** The most findings to show. More would make the page slow. */
export const MAX_FINDINGS = 300
const MAX_LOCATION_LENGTH = 200

function FindingLocation({ finding: { location, line, column = 1 } }: { finding: Finding }): View {
  const path = <code>{visible(clip(location, MAX_LOCATION_LENGTH))}</code>
  if (line === undefined) return <span class="place">{path}</span>
  return (
    <button type="button" class="link place" data-line={line} data-column={column}>
      {path}, <span>{`line ${line}`}</span>
    </button>
  )
}

function FindingItem({ group: { first, others } }: { group: FindingGroup }): View {
  const places = others.map(({ tool, location }) => visible(clip(tool ?? location, MAX_LOCATION_LENGTH)))
  return (
    <li>
      <div class="row">
        <Pill tone={TONE_OF[first.severity]}>{first.severity}</Pill>
        <strong class="mono">{visible(first.code)}</strong>
        {first.target && <span class="muted">{`for ${visible(first.target)}`}</span>}
        <FindingLocation finding={first} />
      </div>
      <p>
        <Prose text={first.message} /> <SourceLink href={first.docs}>Source</SourceLink>
      </p>
      {first.fix && (
        <p class="fix">
          <strong>Fix:</strong> <Prose text={first.fix} />
        </p>
      )}
      {places.length > 0 && (
        <p class="hint">{`Also in ${plural(places.length, 'more place')}: ${listSome(places, 20)}`}</p>
      )}
    </li>
  )
}

/** `total` is the number of groups, where not all are given. */
export function FindingList({ groups, total = groups.length }: { groups: FindingGroup[]; total?: number }): View {
  if (total === 0) return <Empty title="Nothing to fix">No rule had anything to say.</Empty>
  const shown = groups.slice(0, MAX_FINDINGS)
  return (
    <ul class="items">
      {shown.map((group) => (
        <FindingItem group={group} />
      ))}
      {total > shown.length && (
        <li class="muted">{`And ${plural(total - shown.length, 'more finding')}, none of them worse.`}</li>
      )}
    </ul>
  )
}
