import { anyOfPattern } from '../../lib/base/text.ts'
import { shellQuote } from '../../lib/engine/report/curl.ts'
import type { TokenKind } from '../access.ts'
import { exampleIn, type Route, successOf } from './operations.ts'
import { ORIGIN, VARIABLES } from './samples.ts'

export interface Instance {
  /** Its address, without a trailing slash. */
  url: string
  hasApiToken: boolean
}

export const TOKEN_VARIABLES: Record<TokenKind, string> = {
  api: 'API_TOKEN',
  admin: 'ADMIN_TOKEN',
  monitor: 'MONITOR_TOKEN',
  receipt: 'RECEIPT',
}

const NAME_OF_SAMPLE = new Map(
  Object.entries(VARIABLES).map(([name, { sample }]) => [
    typeof sample === 'string' ? sample : JSON.stringify(sample),
    name,
  ]),
)
const SAMPLE = new RegExp(`(${anyOfPattern([...NAME_OF_SAMPLE.keys()])})`)

export function onInstance(text: string, { url }: Instance): string {
  return text.split(ORIGIN).join(url)
}

/** One word for the shell, with a variable in the place of each sample. */
function word(text: string, instance: Instance): string {
  const pieces = text.split(SAMPLE).map((piece, index) => {
    const name = index % 2 === 1 ? NAME_OF_SAMPLE.get(piece) : undefined
    return { name, text: onInstance(piece, instance) }
  })
  // Double quotes are easier to read, where the shell gives no character a meaning inside them.
  if (pieces.every(({ name, text }) => name || /^[\w :/?&=.,%-]*$/.test(text))) {
    return `"${pieces.map(({ name, text }) => (name ? `$${name}` : text)).join('')}"`
  }
  return pieces.map(({ name, text }) => (name ? `"$${name}"` : text && shellQuote(text))).join('')
}

/** A command for a POSIX shell that sends a route's example to this instance, and the variables that it reads. */
export function curlExample({ method, path, operation }: Route, instance: Instance): { line: string; needs: string[] } {
  const given = (operation.parameters ?? []).filter(({ example }) => example !== undefined)
  const valuesIn = (place: string): [string, string][] =>
    given.filter((one) => one.in === place).map(({ name, example }) => [name, String(example)])
  const filled = valuesIn('path').reduce((done, [name, value]) => done.replace(`{${name}}`, value), path)
  const query = valuesIn('query').map((pair) => pair.join('='))
  const url = ORIGIN + filled + (query.length > 0 ? `?${query.join('&')}` : '')

  const token = operation['x-token']
  const body = exampleIn(operation.requestBody)
  const isStream = exampleIn(successOf(operation)[1])?.type === 'text/event-stream'
  const headers = [
    ...valuesIn('header').map((pair) => pair.join(': ')),
    ...(body ? [`Content-Type: ${body.type}`] : []),
    ...(isStream ? ['Accept: application/json, text/event-stream'] : []),
  ]
  const line = [
    `curl ${method === 'GET' ? '' : `-X ${method} `}${word(url, instance)}`,
    token && (token !== 'api' || instance.hasApiToken) && `-H "Authorization: Bearer $${TOKEN_VARIABLES[token]}"`,
    ...headers.map((header) => `-H ${word(header, instance)}`),
    body && `-d ${word(JSON.stringify(body.value), instance)}`,
  ]
    .filter(Boolean)
    .join(' \\\n  ')
  return { line, needs: [...new Set(line.match(/(?<=\$)[A-Z_]+/g))] }
}
