import { listSome, plural, quote, visible } from '../../../lib/base/text.ts'
import { offersByTool, type Report } from '../../../lib/model/report.ts'
import type { View } from './basics.tsx'

/** What a monitor of this server would watch. It calls the tools that the report called, and no others. */
export function MonitorOffer({ report }: { report: Report }): View {
  const paid = offersByTool(report)
  const unwatched = report.coverage.skipped.filter(({ priced }) => priced).map(({ name }) => quote(name))
  const watched = paid.has('*') ? 'the endpoint' : plural(paid.size, 'paid tool')
  return (
    <>
      <p class="mono">{visible(report.entries.endpoint)}</p>
      <p class="muted">
        {report.state === 'up'
          ? 'Hear when it goes down, or when a tool changes.'
          : 'Hear when it goes down or comes back. Its tools are watched once we can see them.'}
        {paid.size > 0 && ` The price and payee of ${watched} are watched too.`}
      </p>
      {unwatched.length > 0 && (
        <p class="notice warn">
          {visible(`No price or payee is watched for ${listSome(unwatched)}, which the monitor will not call.`)}
        </p>
      )}
    </>
  )
}
