import { render } from 'hono/jsx/dom'
import { credentialsBehind } from '../../../../lib/format/shareable.ts'
import { api } from '../api.ts'
import { announce, byId, focusHeading, inputValue, onClick, whileBusy } from '../dom.ts'
import { askingFor } from '../token-prompt.ts'
import { shownOutcome, showOutcome, whileHere } from './history.ts'
import type { Outcome } from './outcome.ts'
import { WarningCard } from './share-cards.tsx'

const slot = byId('sharing')

function showCard(): void {
  focusHeading(slot)
  // On a phone, the heading alone would leave the card's buttons below the screen.
  slot.scrollIntoView({ block: 'nearest' })
}

async function share(outcome: Outcome): Promise<void> {
  const here = whileHere()
  // Without a receipt the instance refuses, and says why.
  const body = { report: outcome.report, receipt: outcome.receipt ?? '' }
  const link = await api<Outcome['link']>('/v1/reports', {
    method: 'POST',
    token: inputValue('api-token'),
    body,
  }).catch(askingFor('api-token', 'This instance needs its API token. Type it above, then share again.'))
  if (!here.aborted && (await showOutcome({ ...outcome, ...shownOutcome(), link }))) showCard()
}

async function askOrShare(outcome: Outcome): Promise<void> {
  const { whyNot } = slot.dataset
  if (whyNot) throw new Error(`${whyNot} Download the report, and pass on the file.`)
  if (!outcome.link) {
    const credentials = credentialsBehind(outcome.report)
    if (credentials.length === 0) return share(outcome)
    render(<WarningCard credentials={credentials} />, slot)
  }
  showCard()
}

async function stopSharing(outcome: Outcome): Promise<void> {
  const here = whileHere()
  await api(`/v1/reports/${outcome.link?.id}`, { method: 'DELETE', token: outcome.receipt })
  if (here.aborted || !(await showOutcome({ ...outcome, ...shownOutcome(), link: undefined }))) return
  announce('The link no longer works.')
  byId('share').focus()
}

function onPress(selector: string, work: (outcome: Outcome) => Promise<void>): void {
  onClick(selector, async (button) => {
    const [outcome, errorSlot] = [shownOutcome(), byId('share-error')]
    if (outcome) await whileBusy(button, errorSlot, () => work(outcome))
    if (errorSlot.textContent) errorSlot.scrollIntoView({ block: 'nearest' })
  })
}

export function enableSharing(): void {
  onPress('#share', askOrShare)
  onPress('#share-anyway', share)
  onPress('#stop-sharing', stopSharing)
  onClick('#keep-private', () => {
    render('', slot)
    byId('share').focus()
  })
}
