import { visible } from '../../../lib/base/text.ts'
import { NAME } from '../../../lib/base/version.ts'
import { STATUS_PARTS } from '../parts/status.tsx'
import { statusOfError, wantsToken } from './api.ts'
import { byId, enableCopyButtons, focusHeading, inputValue, messageOf, onSubmit, whileBusy } from './dom.ts'
import { afterEachAction } from './owner/actions.tsx'
import { drawOwnersPage, fetchMonitor } from './owner/load.tsx'
import type { OwnedMonitor } from './owner/owner.ts'
import { currentToken, holderOf, monitorId, setToken } from './owner/session.ts'
import { poll } from './poll.ts'
import { drawSecrets } from './secrets.tsx'
import { replaceIn } from './slots.ts'
import { forgetToken, keepToken, tokenFor } from './tokens.ts'

const form = byId<HTMLFormElement>('unlock-form')
/** The refreshes in turn, so that an older answer never replaces a newer one. */
let refreshing = Promise.resolve()
let wasUnlocked = false

function showOwner(monitor: OwnedMonitor): Promise<void> {
  wasUnlocked = true
  document.title = `${visible(monitor.name)} · ${NAME}`
  return drawOwnersPage(monitor)
}

/** The server draws the public page, since only it knows what to leave out. */
async function refreshPublic(): Promise<void> {
  const response = await fetch(location.pathname).catch(() => undefined)
  if (response?.status === 404) return location.reload()
  if (!response?.ok) throw new Error('This instance did not give the page. We keep trying.')
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html')
  for (const id of Object.keys(STATUS_PARTS)) {
    const [slot, part] = [byId(id), fresh.getElementById(id)]
    if (part && part.innerHTML !== slot.innerHTML) replaceIn(slot, () => slot.replaceChildren(...part.childNodes))
  }
}

/** A token that was refused is forgotten, unless another tab has put a newer one in its place. */
async function dropToken(refused: string): Promise<void> {
  if (tokenFor(holderOf(refused)) === refused) forgetToken(holderOf(refused))
  setToken(tokenFor(monitorId))
  if (currentToken()) return refreshOnce()
  if (wasUnlocked) return location.reload()
  byId('unlock-error').textContent = 'The token that this browser had no longer opens this monitor.'
}

async function refreshOnce(): Promise<void> {
  const token = currentToken()
  try {
    if (token) await showOwner(await fetchMonitor(token))
    else if (byId('status').hasChildNodes()) await refreshPublic()
    byId('refresh-error').replaceChildren()
  } catch (error) {
    // The token may have been replaced on this page while the request was under way.
    if (token && wantsToken(error)) return token === currentToken() ? dropToken(token) : undefined
    const cause = statusOfError(error) === 404 ? 'The monitor has been deleted.' : messageOf(error)
    byId('refresh-error').textContent = `This page is not up to date. ${cause}`
  }
}

function refresh(): Promise<void> {
  refreshing = refreshing.then(refreshOnce)
  return refreshing
}

async function unlock(): Promise<void> {
  const token = inputValue('token')
  // This request goes first and alone, so that a wrong token counts once against the rate limit.
  const { name } = await fetchMonitor(token).catch((error: unknown) => {
    byId('token').focus()
    throw wantsToken(error) ? new Error('That token does not open this monitor.') : error
  })
  setToken(token)
  keepToken(holderOf(token), { token, name })
  form.reset()
  await refresh()
  focusHeading(byId('heading'))
}

/** Takes the token out of the URL's fragment, where it would stay in the address bar and the history. */
function unlockFromFragment(): boolean {
  const [, given] = /^#(?:token=|(?=mlt_))(.+)$/.exec(location.hash) ?? []
  if (!given) return false
  history.replaceState(null, '', location.pathname)
  byId<HTMLInputElement>('token').value = new URLSearchParams(`t=${given.replaceAll('+', '%2B')}`).get('t') ?? ''
  form.requestSubmit()
  return true
}

onSubmit(form, (button) => whileBusy(button, byId('unlock-error'), unlock))
afterEachAction(refresh)
enableCopyButtons()
drawSecrets()
addEventListener('hashchange', unlockFromFragment)
poll(refresh)
if (!unlockFromFragment() && currentToken()) refresh()
