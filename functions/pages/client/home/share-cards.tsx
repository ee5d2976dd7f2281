import { isLoopbackHost } from '../../../../lib/base/address.ts'
import { listSome, visible } from '../../../../lib/base/text.ts'
import { SHARE_LIMITS } from '../../../../lib/monitor/share/limits.ts'
import { Snippet, Time, type View } from '../../parts/basics.tsx'
import type { Outcome } from './outcome.ts'

export function WarningCard({ credentials }: { credentials: string[] }): View {
  return (
    <section class="card stack">
      <h2>Share what your credentials can see?</h2>
      <p class="notice warn">
        {`This report was made with credentials (${visible(listSome(credentials))}). They will be masked, but anyone with the link can read what they unlocked for ${SHARE_LIMITS.days} days: the server's tools, prompts, resources, prices and errors.`}
      </p>
      <div class="row">
        <button type="button" class="primary" id="share-anyway">
          Share anyway
        </button>
        <button type="button" id="keep-private">
          Do not share
        </button>
      </div>
    </section>
  )
}

export function LinkCard({ link: { url, expiresAt } }: Pick<Required<Outcome>, 'link'>): View {
  return (
    <section class="card stack">
      <h2>Report shared</h2>
      <Snippet label="Link" text={url} copy />
      <p class="muted">
        Anyone with the link can read the report until <Time iso={expiresAt} />.
        {isLoopbackHost(new URL(url).hostname) && ' This instance is local, so the link works only on this computer.'}
      </p>
      <div class="row">
        <a class="button small" href={url} target="_blank" rel="noreferrer">
          Open the link
        </a>
        <button type="button" class="small danger" id="stop-sharing">
          Stop sharing
        </button>
      </div>
    </section>
  )
}
