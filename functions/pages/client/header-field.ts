import { byId, inputValue } from './dom.ts'
import { parseHeaderLine } from './header-line.ts'

const field = byId<HTMLInputElement>('header')
/** The origin that the field's present text was sent to. */
let sentTo: string | undefined

function typedOrigin(): string | undefined {
  const endpoint = inputValue('endpoint')
  return URL.canParse(endpoint) ? new URL(endpoint).origin : undefined
}

/** Empties the field if its header was given for another server than the one that the form names now. */
export function dropHeaderOfOtherServer(): void {
  if (!sentTo || [undefined, sentTo].includes(typedOrigin())) return
  byId('header-note').textContent = `The header was for ${sentTo}, so it was removed.`
  field.value = ''
  sentTo = undefined
}

/** The header to send to the endpoint in the form. */
export function readHeader(): Record<string, string> | undefined {
  dropHeaderOfOtherServer()
  if (!field.value.trim()) return undefined
  try {
    const header = parseHeaderLine(field.value)
    sentTo = typedOrigin()
    return Object.fromEntries([header])
  } catch (error) {
    field.focus()
    throw error
  }
}

field.addEventListener('input', () => {
  sentTo = undefined
  byId('header-note').replaceChildren()
})
// Someone who goes on to edit the header must not find another server's there.
field.addEventListener('focus', dropHeaderOfOtherServer)
