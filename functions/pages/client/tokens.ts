import { thisBrowser, thisTab } from './storage.ts'

// A token is kept under the id of its monitor, or under `ADMIN_SCOPE`. It lasts for the tab, unless it is remembered.

export const ADMIN_SCOPE = 'admin'

interface Kept {
  token: string
  /** The monitor's name, for a list to show when the token no longer works. */
  name?: string
}

export function tokenFor(id: string): string | undefined {
  return (thisBrowser.get<Kept>(id) ?? thisTab.get<Kept>(id))?.token
}

export function isRemembered(id: string): boolean {
  return thisBrowser.get(id) !== undefined
}

/** Gives false if the token was to be remembered, and the browser would not have it. */
export function keepToken(id: string, kept: Kept, remember = isRemembered(id)): boolean {
  thisTab.set(id, kept)
  return thisBrowser.set(id, remember ? kept : undefined) || !remember
}

export function forgetToken(id: string): void {
  thisTab.set(id, undefined)
  thisBrowser.set(id, undefined)
}

export function rememberedMonitors(): (Kept & { id: string })[] {
  return thisBrowser.keys().flatMap((id) => {
    const kept = id.startsWith('mon_') && thisBrowser.get<Kept>(id)
    return kept ? { ...kept, id } : []
  })
}
