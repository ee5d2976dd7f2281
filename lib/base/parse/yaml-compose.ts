import { Composer, CST, type ErrorCode, isSeq, type ParsedNode, visit } from 'yaml'

export interface SyntaxFault {
  offset: number
  code: ErrorCode
  wording: string
}

const UNCLOSED = 'the quote that opens here is not closed'

export type OpenList = CST.BlockSequence | CST.FlowCollection

/** The list that this lexeme, which the parser has just read, starts a new item of. */
export function listContinuedBy(lexeme: string, stack: readonly CST.Token[]): OpenList | undefined {
  const open = stack.at(-1)
  if (open?.type === 'block-seq') return lexeme === '-' ? open : undefined
  if (lexeme !== ',' || open?.type !== 'flow-collection' || open.start.source !== '[') return undefined
  // A comma that follows no item starts none, and must stay to be reported.
  return open.items.length > 1 && open.items.at(-1)?.start.length === 1 ? open : undefined
}

/** Splits `[a, b,` into a closed `[a, b]`, which it returns, and an open `[`. */
function cutFlowList(list: CST.FlowCollection): CST.FlowCollection {
  const items = list.items.splice(0, list.items.length - 1).map((item) => {
    // Until a list closes, the parser holds each item as a key that may yet get a value.
    const isPair =
      item.value || [...item.start, ...(item.sep ?? [])].some(({ source }) => source === ':' || source === '?')
    return isPair || !item.key ? item : { start: item.start, value: item.key }
  })
  list.items[0]?.start.shift()
  return { ...list, items, end: [{ type: 'flow-seq-end', source: ']', offset: list.offset, indent: list.indent }] }
}

/**
 * Turns tokens into nodes. Tokens take most of the memory, so the finished items of a long list are turned early, and
 * put back in their list at the end.
 */
export class NodeComposer {
  /** The fault that is earliest in the text. Later ones mostly follow from it. */
  fault: SyntaxFault | undefined
  private readonly likeLibyaml: boolean
  /** The items composed early, by the offset of their list. */
  private readonly earlyItems = new Map<number, unknown[]>()
  /** The start of each quoted string that may lack its closing quote, by its end. */
  private readonly openQuotes = new Map<number, number>()
  private previousLexeme = ''

  constructor(likeLibyaml: boolean) {
    this.likeLibyaml = likeLibyaml
  }

  /**
   * The lexeme to give the parser. The package keeps an Error for each bad escape, and one string can hold a million,
   * so they are noted here and the backslashes are taken out.
   */
  screen(source: string, offset: number): string {
    const quote = this.previousLexeme === CST.SCALAR ? undefined : /^["']/.exec(source)?.[0]
    this.previousLexeme = source
    if (quote && (source.includes('\n') || !source.endsWith(quote) || source.length === 1)) {
      this.openQuotes.set(offset + source.length, offset)
    }
    if (quote !== '"' || !source.includes('\\')) return source
    let hasBadEscape = false
    CST.resolveAsScalar({ type: 'double-quoted-scalar', offset, indent: 0, source }, true, (at, code, wording) => {
      hasBadEscape ||= code === 'BAD_DQ_ESCAPE'
      if (hasBadEscape) this.note(at, code, wording)
    })
    return hasBadEscape ? source.replaceAll('\\', '_') : source
  }

  /** Takes all but the last item out of a list that is still being parsed. */
  drain(list: OpenList): void {
    const value =
      list.type === 'block-seq' ? { ...list, items: list.items.splice(0, list.items.length - 1) } : cutFlowList(list)
    const node = this.compose([{ type: 'document', offset: list.offset, start: [], value }], list.offset)
    // A quoted string is a chain of its letters until something, such as a search, has the engine join them.
    visit(node, { Scalar: (_key, { source = '' }) => void source.search(/^/) })
    const items = this.earlyItems.get(list.offset) ?? []
    for (const item of isSeq(node) ? node.items : []) items.push(item)
    this.earlyItems.set(list.offset, items)
  }

  finish(tokens: CST.Token[], end: number): ParsedNode | null {
    const root = this.compose(tokens, end)
    if (this.earlyItems.size === 0) return root
    visit(root, {
      Seq: (_key, list) => {
        const early = this.earlyItems.get(list.range?.[0] ?? -1)
        if (early) list.items = early.concat(list.items)
      },
    })
    return root
  }

  private note(offset: number, code: ErrorCode, wording: string): void {
    if (this.likeLibyaml && wording.startsWith('Comments must be separated')) return
    // An unclosed string runs on to the next quote or the end, and the package finds fault only there.
    const opening = this.openQuotes.get(offset)
    const fault: SyntaxFault =
      opening === undefined ? { offset, code, wording } : { offset: opening, code: 'MISSING_CHAR', wording: UNCLOSED }
    if (!this.fault || fault.offset < this.fault.offset) this.fault = fault
  }

  private compose(tokens: CST.Token[], end: number): ParsedNode | null {
    const schema = this.likeLibyaml ? 'failsafe' : 'core'
    // The package's own check for repeated keys is quadratic.
    const composer = new Composer({ schema, resolveKnownTags: false, merge: false, uniqueKeys: false })
    // The composer keeps an Error for each fault, and a stack trace would take most of its memory.
    const { stackTraceLimit } = Error
    Error.stackTraceLimit = 0
    try {
      const [document] = composer.compose(tokens, true, end)
      for (const { pos, code, message } of document?.errors ?? []) this.note(pos[0], code, message)
      return document?.contents ?? null
    } finally {
      Error.stackTraceLimit = stackTraceLimit
    }
  }
}
