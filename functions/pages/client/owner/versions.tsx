import { render } from 'hono/jsx/dom'
import { plural } from '../../../../lib/base/text.ts'
import type { Comparison } from '../../../../lib/compare/types.ts'
import type { VersionList, VersionView } from '../../../../lib/monitor/history/schemas.ts'
import { Card, Empty, Pill, Time, timeText, type View } from '../../parts/basics.tsx'
import { ComparisonView } from '../../parts/comparison.tsx'
import { ErrorSlot, SelectField } from '../../parts/fields.tsx'
import { TONE_OF } from '../../tones.ts'
import { byId, download, inputValue, whileBusy } from '../dom.ts'
import { ActionButton } from './actions.tsx'
import type { OwnedMonitor, Owner } from './owner.ts'

const MAX_LISTED = 5

export function readComparison({ call }: Owner, from: string, to: string): Promise<Comparison> {
  return call(`/compare?${new URLSearchParams({ from, to })}`)
}

/** The page cuts long lists and texts short, and the file holds them whole. */
function SaveComparison({ comparison }: { comparison: Comparison }): View {
  const save = (): void => download('comparison.json', JSON.stringify(comparison, null, 2), 'application/json')
  return (
    <button type="button" class="link" onClick={save}>
      Download every change in full
    </button>
  )
}

/** The button approves the version whose changes are shown, whatever the server has become since. */
export function ApprovalCard({ owner, comparison }: { owner: Owner; comparison: Comparison | undefined }): View {
  const { version } = owner.monitor.status
  const approve = async (): Promise<string> => {
    const { status } = await owner.call<OwnedMonitor>('/approve', { method: 'POST', body: { version } })
    return status.approved ? 'The version is approved.' : 'That version is approved, but the server has changed again.'
  }
  return (
    <section class="card stack">
      <div>
        <h2>Awaits approval</h2>
        <p class="muted">
          Version <code>{version}</code>
          {comparison ? ', held against the approved one.' : '. There is no approved version to hold it against.'}
        </p>
      </div>
      {comparison?.changes.length === 0 && (
        <p class="notice warn">
          This version holds something that the approved one had not seen. Read the notes below.
        </p>
      )}
      {comparison && <ComparisonView comparison={comparison} />}
      <ErrorSlot />
      <div class="row">
        <ActionButton label="Approve" look="primary" name={`approve ${version}`} run={approve} />
        {comparison && <SaveComparison comparison={comparison} />}
      </div>
    </section>
  )
}

function Version({ version }: { version: VersionView }): View {
  const { id, firstSeenAt, impact, current, approved, approvedAt } = version
  return (
    <li>
      <div class="row">
        <strong class="mono">{id}</strong>
        {impact !== 'none' && <Pill tone={TONE_OF[impact]}>{impact}</Pill>}
        {current && <Pill tone="info">current</Pill>}
        {approved && <Pill tone="pass">approved</Pill>}
        <Time iso={firstSeenAt} />
      </div>
      {approvedAt && <p class="hint">{`Approved at ${timeText(approvedAt)}`}</p>}
    </li>
  )
}

function CompareForm({ owner, versions }: { owner: Owner; versions: VersionView[] }): View {
  const options = versions.map(({ id, firstSeenAt, current, approved }) => {
    const label = [timeText(firstSeenAt), current && 'current', approved && 'approved', id].filter(Boolean).join(' · ')
    return [id, label] as const
  })
  const compare = ({ currentTarget }: Event): Promise<void> =>
    whileBusy(currentTarget as HTMLElement, byId('compare-error'), async () => {
      const comparison = await readComparison(owner, inputValue('from'), inputValue('to'))
      const saving = comparison.changes.length > 0 && <SaveComparison comparison={comparison} />
      render([<ComparisonView comparison={comparison} />, saving], byId('comparison'))
    })
  return (
    <div class="stack compare">
      <div class="pairs" onInput={() => byId('comparison').replaceChildren()}>
        <SelectField id="from" label="From" options={options} value={versions[1]?.id} />
        <SelectField id="to" label="To" options={options} value={versions[0]?.id} />
      </div>
      <div class="row">
        <button type="button" onClick={compare}>
          Compare
        </button>
      </div>
      <ErrorSlot id="compare-error" />
      <div id="comparison" class="stack" aria-live="polite" />
    </div>
  )
}

export function VersionsCard({ owner, list: { versions } }: { owner: Owner; list: VersionList }): View {
  const listed = versions.filter(({ current, approved }, index) => index < MAX_LISTED || current || approved)
  const older = versions.length - listed.length
  return (
    <Card title="Versions" aside={plural(versions.length, 'version')}>
      {versions.length > 0 ? (
        <ul class="items">
          {listed.map((version) => (
            <Version version={version} />
          ))}
          {older > 0 && <li class="muted">{`And ${plural(older, 'older version')}, to choose from below.`}</li>}
        </ul>
      ) : (
        <Empty title="No version yet">The first is kept when the server answers.</Empty>
      )}
      {versions.length > 1 && <CompareForm owner={owner} versions={versions} />}
    </Card>
  )
}
