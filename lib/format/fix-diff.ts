import { structuredPatch } from 'diff'
import { secretsIn } from '../base/secret-spans.ts'
import { visible } from '../base/text.ts'
import { RUNNER } from '../rules/client-config/command-line.ts'

// A fix changes keys, punctuation and `type`, so the diff can hide every other value, even in a text that does not parse.

const CONTEXT_LINES = 2
/** The time to find a diff grows with the square of the lines that differ. */
const MAX_CHANGED_LINES = 4000
const TOKEN =
  /(?<comment>\/\/.*|#.*|\/\*[\s\S]*?(?:\*\/|$(?![\s\S])))|(?<fenced>"""[\s\S]*?"""|'''[\s\S]*?''')|(?<string>["“”„](?:[^"“”„\\\n]|\\.)*["“”„]?|'[^'\n]*'?)|(?<header>^[ \t]*\[[\w.-]+\][ \t]*$)|[^\s"“”„'{}[\]:,=]+/gm
const KEY = /^["“”„']?[\p{L}\w$@./ -]{1,64}["“”„']?$/u
const AFTER_KEY = /^[ \t]*[:=][ \t]*(?:["“”„'[{]|true|false|null|-?\d+[ \t]*(?:[,}\n]|$))/

function stars(text: string): string {
  return text.replace(/\S+/g, '***')
}

function maskValues(text: string): string {
  let key = ''
  return text.replace(TOKEN, (token: string, ...rest: unknown[]) => {
    const { comment, string, header } = rest.at(-1) as Record<string, string | undefined>
    const end = (rest.at(-3) as number) + token.length
    const inner = string ? token.slice(1).replace(/["“”„']$/, '') : token
    const isPlain = secretsIn(token).length === 0
    if (header && isPlain) return token
    if (comment) return token.replace(/^(\/[/*]|#)([\s\S]*)/, (_, start: string, body: string) => start + stars(body))
    if (KEY.test(token) && AFTER_KEY.test(text.slice(end, end + 40)) && isPlain) {
      key = inner
      return token
    }
    const [first = ''] = inner.split(' ', 1)
    const isShown = (key === 'type' && /^[A-Za-z_-]{1,20}$/.test(inner)) || (key === 'command' && RUNNER.test(first))
    key = ''
    if (!string) return /^(?:true|false|null)$/.test(token) ? token : stars(token)
    const shown = isShown && isPlain ? first : ''
    return token.charAt(0) + shown + stars(inner.slice(shown.length)) + token.slice(1 + inner.length)
  })
}

/** A unified diff of a fix, for reading. Values and comments are masked, so it cannot be applied as a patch. */
export function diffOfFix(name: string, before: string, after: string): string {
  const [from = '', to = ''] = [before, after].map((text) => maskValues(text.replace(/\r\n?/g, '\n')))
  const patch = structuredPatch(name, name, from, to, '', '', {
    context: CONTEXT_LINES,
    maxEditLength: MAX_CHANGED_LINES,
  })
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
    ...lines.filter((line) => !line.startsWith('\\')),
  ])
  const lines = [`--- ${name}`, `+++ ${name}`, ...(hunks ?? ['Too many lines would change to show them.'])]
  return lines.map((line) => `${line.split('\t').map(visible).join('\t')}\n`).join('')
}
