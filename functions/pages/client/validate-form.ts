import { OPTION_LABELS } from '../advice.ts'
import { byId, chosenTargets, inputValue } from './dom.ts'
import { linesOf, numberOrText } from './field-values.ts'
import { parseHeaderLines } from './header-line.ts'

/** The server that a report is about, and how to check it, as the user gave them. */
export interface ValidatedServer {
  endpoint: string
  headers: Record<string, string> | undefined
  targets: string[]
  probe?: string
  probeTools?: string[]
  malformed?: boolean
  timeout?: number | string
  concurrency?: number | string
  maxTokens?: number | string
}

/** The fields that are meant for one server: a credential, or leave to do what could harm it. */
const FOR_ONE_SERVER = ['headers', 'probe', 'probeTools', 'malformed'] as const

const fieldOf = (name: string): HTMLInputElement => byId(name)

/** What those fields held when they were last sent, and where it went. */
let sent: { origin: string | undefined; lines: string[][] } | undefined

function typedOrigin(): string | undefined {
  const endpoint = inputValue('endpoint')
  return URL.canParse(endpoint) ? new URL(endpoint).origin : undefined
}

function linesIn({ type, checked, value }: HTMLInputElement): string[] {
  return type === 'checkbox' && !checked ? [] : linesOf(value)
}

/** Takes lines out of a field, and tells whether it held any of them. */
function removeLines(field: HTMLInputElement, unwanted: string[] = []): boolean {
  const lines = linesIn(field)
  const kept = lines.filter((line) => !unwanted.includes(line))
  if (kept.length === lines.length) return false
  if (field.type === 'checkbox') field.checked = false
  else field.value = kept.join('\n')
  return true
}

/** Removes what was given for another server than the one that the form names now. A line typed since then stays. */
export function dropChoicesOfOtherServer(): void {
  if (!sent || [undefined, sent.origin].includes(typedOrigin())) return
  const { origin, lines } = sent
  sent = undefined
  const emptied = FOR_ONE_SERVER.filter((name, index) => removeLines(fieldOf(name), lines[index]))
  const labels = new Intl.ListFormat('en').format(emptied.map((name) => `"${OPTION_LABELS[name]}"`))
  byId('form-note').textContent = labels && `What you gave in ${labels} was for ${origin}, so it was removed.`
}

function readHeaders(): ValidatedServer['headers'] {
  try {
    return inputValue('headers') ? parseHeaderLines(fieldOf('headers').value) : undefined
  } catch (error) {
    byId('headers').focus()
    throw error
  }
}

export function readSubject(): ValidatedServer {
  dropChoicesOfOtherServer()
  const probeTools = linesOf(inputValue('probeTools'))
  const subject = {
    endpoint: inputValue('endpoint'),
    headers: readHeaders(),
    targets: chosenTargets(),
    probe: inputValue('probe') || undefined,
    probeTools: probeTools.length > 0 ? probeTools : undefined,
    malformed: fieldOf('malformed').checked || undefined,
    timeout: numberOrText(inputValue('timeout')),
    concurrency: numberOrText(inputValue('concurrency')),
    maxTokens: numberOrText(inputValue('maxTokens')),
  }
  sent = { origin: typedOrigin(), lines: FOR_ONE_SERVER.map((name) => linesIn(fieldOf(name))) }
  return subject
}

for (const name of FOR_ONE_SERVER) {
  // Someone who goes on to edit a field must not find another server's choices there.
  byId(name).addEventListener('focus', dropChoicesOfOtherServer)
  byId(name).addEventListener('input', () => {
    byId('form-note').replaceChildren()
    const mayNeedAdmin = name !== 'headers' && (name !== 'probe' || inputValue(name) === 'all')
    if (mayNeedAdmin) byId('api-token-prompt').hidden = false
  })
}
