import { utf8 } from '../base/bytes.ts'
import { type Path, shortened } from '../base/json/path.ts'
import { withoutBom } from '../base/parse/decode.ts'
import type { ParsedDocument } from '../base/parse/document.ts'
import { duplicateKeys, parseJson } from '../base/parse/json.ts'
import { plural } from '../base/text.ts'
import { bySeverity, keepWorst } from '../model/cap.ts'
import { type Finding, verdictOf, worstFirst } from '../model/finding.ts'
import { finish, spanOf } from '../model/finish.ts'
import { parseInput } from '../model/parse-input.ts'
import type { Revision } from '../model/revisions.ts'
import type { Problem } from '../model/rule.ts'
import { checkWholeMessage } from '../rules/message/message.ts'
import { NOTICE, TEXT } from '../rules/message/rules.ts'
import { checkToolDefinition } from '../rules/message/tools.ts'
import { pathLabel } from '../rules/message/wording.ts'
import { MESSAGE_OPTIONS } from './option-table.ts'
import { optionsSchema } from './options.ts'
import { misspeltOptions } from './unknown-options.ts'

export interface CheckMessageOptions {
  /** The JSON text of one message, or of one tool definition. */
  text: string
  protocolVersion: Revision
  /** `tool` for a tool definition without JSON-RPC around it. The default is `message`. */
  mode?: 'message' | 'tool'
  /** For a response, the method of the request that it answers. Without it, a result's own fields are not checked. */
  method?: string
}

export interface MessageCheck {
  verdict: 'pass' | 'warn' | 'fail'
  /** Errors first. Each `location` is a path such as `$.params.name`. */
  findings: Finding[]
}

const OptionsSchema = optionsSchema(MESSAGE_OPTIONS)

const MESSAGE_LIMITS = { bytes: 1_000_000, values: 10_000, nesting: 64, findings: 256 } as const

const OLDEST_EXACT: Revision = '2025-06-18'

function numberAt(text: string, offset: number): string | undefined {
  const number = /-?\d[\d.eE+-]*/y
  number.lastIndex = offset
  return number.exec(text)?.[0]
}

function checkDuplicateKeys(text: string): Problem[] {
  return duplicateKeys(text).map(({ path, offset, length }) => ({
    rule: TEXT.duplicateKey,
    path,
    offset,
    length,
    message: `${pathLabel(path)} appears more than once. The last value was checked, but a peer may read the first, or fail.`,
  }))
}

function checkDocument(document: ParsedDocument, options: CheckMessageOptions, skipsToolRules = false): Problem[] {
  const { text, protocolVersion: revision, mode, method } = options
  const context = { revision, skipsToolRules, numberAt: (path: Path) => numberAt(text, document.offsetOf(path)) }
  const approximation = `MCP ${revision} was judged by the fields of ${OLDEST_EXACT}, which has more of them.`
  return checkDuplicateKeys(text).concat(
    mode === 'tool'
      ? checkToolDefinition(document.value, context)
      : checkWholeMessage(document.value, method || undefined, context),
    revision < OLDEST_EXACT ? { rule: NOTICE.scope, path: [], message: approximation } : [],
  )
}

/** For the lint, which has its own limits and has run the tool rules with its targets. */
export function problemsBesideTools(document: ParsedDocument, options: CheckMessageOptions): Problem[] {
  return checkDocument(document, options, true)
}

function tooMany(leftOut: number): Problem {
  const message = `${plural(leftOut, 'more finding')} were left out, to keep to the limit of ${MESSAGE_LIMITS.findings}.`
  return { rule: NOTICE.truncated, path: [], message }
}

/** The problems of a message, errors first. Each has its offset, which is that of the value at fault. */
export function messageProblems(options: CheckMessageOptions): Problem[] {
  const { text } = options
  if (text.length > MESSAGE_LIMITS.bytes || utf8(text).length > MESSAGE_LIMITS.bytes) {
    return [{ rule: TEXT.pastLimit, path: [], offset: 0, message: 'The text is larger than the limit of 1 MB.' }]
  }
  const parsed = parseJson(text, { limits: MESSAGE_LIMITS })
  if (!parsed.ok) {
    const { cause, message, fix, offset } = parsed
    return [{ rule: cause === 'limit' ? TEXT.pastLimit : TEXT.notJson, path: [], message, fix, offset }]
  }
  const all = checkDocument(parsed.document, options).sort(bySeverity)
  // The notice counts towards the limit.
  const kept = all.length > MESSAGE_LIMITS.findings ? keepWorst(all, MESSAGE_LIMITS.findings - 1, tooMany) : all
  return kept.map((problem) => ({
    ...problem,
    ...spanOf(problem, parsed.document, 'value'),
    root: '$',
    path: shortened(problem.path),
  }))
}

/**
 * Checks one MCP message, or one tool definition, against a revision of the protocol. Nothing is contacted.
 *
 * @example
 * checkMessage({ text: '{"jsonrpc":"2.0","id":null,"method":"ping"}', protocolVersion: '2025-11-25' }).verdict // 'fail'
 */
export function checkMessage(options: CheckMessageOptions): MessageCheck {
  const { text: given, ...settings } = parseInput(OptionsSchema, options)
  const text = withoutBom(given)
  const findings = [
    ...finish(messageProblems({ text, ...settings }), { text }),
    ...finish(misspeltOptions(OptionsSchema, options)),
  ]
  return { verdict: verdictOf(findings), findings: worstFirst(findings) }
}
