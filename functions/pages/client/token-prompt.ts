import { wantsToken } from './api.ts'
import { byId, inputValue } from './dom.ts'

/** Gives a handler for a failed call, which on a 401 shows a token's field and says why. It always throws. */
export function askingFor(field: string, reason: string): (error: unknown) => never {
  return (error) => {
    if (!wantsToken(error)) throw error
    byId(`${field}-prompt`).hidden = false
    byId(field).focus()
    throw new Error(inputValue(field) ? `That token was not accepted. ${reason}` : reason)
  }
}
