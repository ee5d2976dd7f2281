import { MASK } from '../../base/mask.ts'

/** Names the shell variables that stand for the credentials in one curl line. */
export interface Placeholders {
  /** Shell text for the value of a header. */
  header(name: string): string
  /** Shell text for a URL whose query is masked. */
  url(masked: string): string
  /** The line, after a step that stops it and says what to set if a variable is missing. */
  guard(line: string): string
}

/** A name is the user's own text, so only characters that mean nothing to a shell are kept. */
const plain = (name: string): string => name.replace(/[^\w.-]/g, '_').slice(0, 64)

export function createPlaceholders(quote: (text: string) => string): Placeholders {
  const variables = new Map<string, { variable: string; meaning: string }>()

  function variableFor(key: string, name: string, meaning: string): string {
    const wanted = `MCP_${name.toUpperCase().replace(/\W/g, '_')}`
    const isTaken = Array.from(variables.values()).some(({ variable }) => variable === wanted)
    const entry = variables.get(key) ?? { variable: isTaken ? `${wanted}__${variables.size + 1}` : wanted, meaning }
    variables.set(key, entry)
    return `"$${entry.variable}"`
  }

  function queryPart(part: string, index: number): string {
    const lead = index === 0 ? '?' : '&'
    if (part !== MASK && !part.endsWith(`=${MASK}`)) return quote(lead + part)
    const start = part.slice(0, -MASK.length)
    const name = plain(start.slice(0, -1))
    const meaning = name ? `the value of ${name} in your URL` : 'the part of the query of your URL that has no name'
    return quote(lead + start) + variableFor(`${index} ${part}`, name ? `QUERY_${name}` : 'QUERY', meaning)
  }

  return {
    header(name) {
      const example = name === 'authorization' ? ', such as Bearer TOKEN' : ''
      return variableFor(name, `HEADER_${plain(name)}`, `the value of your ${plain(name)} header${example}`)
    },
    url(masked) {
      const [, start = masked, query] = /^([^?]*)\?(.*\*\*\*.*)$/.exec(masked) ?? []
      return quote(start) + (query?.split('&').map(queryPart).join('') ?? '')
    },
    guard(line) {
      const checks = Array.from(
        variables.values(),
        ({ variable, meaning }) => `"\${${variable}:?Set it to ${meaning}}"`,
      )
      return checks.length > 0 ? `: ${checks.join(' ')}; ${line}` : line
    },
  }
}
