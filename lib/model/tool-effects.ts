import { resolveLocalRef } from '../base/json/path.ts'
import { dig, isObject, type JsonObject, listOf, objectOf, stringOrNull, stringsOf } from '../base/json/value.ts'
import { isVerbOfChange, readVerbOf, wordsOf } from './tool-verbs.ts'

// What a tool's description and parameters say that a call does. `readOnlyHint` is no guide here: servers set it on
// tools that open a window, wait for a person or run a scan.

const MAX_OPENING_LENGTH = 400

/** What may stand before a description's verb: a tag, a label, an item's number, "This tool will", an adverb. */
const LEAD_IN = new RegExp(
  `^(?:${[
    /\[[^\]]{0,40}\]|\([^)]{0,40}\)/,
    /[^\p{L}[(]+/u,
    /[\p{L}-]+(?: tool| only)?(?::| \|)/u,
    /(?:use|call)(?: (?:this|it))?(?: tool)? to\b/,
    /(?:(?:this|the|a) )?(?:tool|function|endpoint|action)(?: (?:that|which|to|will|can|is used to))?\b/,
    /(?:allows|lets|enables|helps)(?: (?:you|users|the (?:user|model|agent)))?(?: to)?\b/,
    /(?:this|it|will)\b/,
    /(?!apply|reply)\p{L}{3,}ly\b/u,
  ]
    .map(({ source }) => source)
    .join('|')})+`,
  'u',
)

const ACTS = new Set(['run', 'evaluate', 'open', 'store', 'wait', 'block', 'record', 'play'])
const SHOWS = new Set(['show', 'display'])
/** "Shows the working tree status" only gives data back. Anything else that is shown may appear on someone's screen. */
const DATA =
  /\b(?:status|differences?|diffs?|changes|logs?|history|contents?|settings|defaults|configuration|information|details|statistics|coverage|schemas?|metadata)\b/
const SCREEN =
  /\b(?:window|dialog|overlay|pop-?up|notification|dashboard|browser|screen|panel|editor|widget|ui|to (?:the |a )?(?:user|person))s?\b/
const PERSON = '(?:the |a |an )?(?:user|human|person|operator)'
const ASKS_PERSON = new RegExp(`^(?:ask|prompt|request|elicit)s? (?:${PERSON}\\b|.{0,40}\\bfrom ${PERSON}\\b)`)
const WAITS_FOR_PERSON = new RegExp(`\\b(?:wait|block|pause)(?:s|ing)? (?:for|until|on) ${PERSON}`)

/** The first sentence of a description, in lower case, from its verb on. */
function openingOf(description: unknown): string {
  const text = (stringOrNull(description) ?? '').trim().slice(0, MAX_OPENING_LENGTH).toLowerCase()
  const [sentence = ''] = text
    .replace(/\s+/g, ' ')
    .replace(LEAD_IN, '')
    .split(/[.!?](?: |$)/)
  return sentence
}

function stemOf(word: string): string | undefined {
  const stems = [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')]
  // "Performs a web search" is how many plain reads begin.
  return stems.find((stem) => ACTS.has(stem) || SHOWS.has(stem) || (isVerbOfChange(stem) && stem !== 'perform'))
}

/** The verb with which a description begins, if it says that the tool acts rather than reads. */
export function describedAction({ name, description }: JsonObject): string | undefined {
  const opening = openingOf(description)
  if (ASKS_PERSON.test(opening) || WAITS_FOR_PERSON.test(opening)) return 'wait'
  if (opening.startsWith('start here')) return undefined
  const [, ...verbs] = /^([\p{L}-]+)(?: (?:and|or) ([\p{L}-]+))?/u.exec(opening) ?? []
  const toolName = stringOrNull(name) ?? ''
  const nouns = readVerbOf(toolName) ? wordsOf(toolName) : []
  return verbs
    .map((word = '') => {
      const stem = stemOf(word)
      if (stem && SHOWS.has(stem)) return DATA.test(opening) && !SCREEN.test(opening) ? undefined : stem
      // In "Open issues of a repository", the first word is no verb if the tool is named `list_open_issues`.
      const isNoun = word === stem && nouns.includes(word) && !/^\S+ (?:an?|the)\b/.test(opening)
      return isNoun ? undefined : stem
    })
    .find(Boolean)
}

const LANGUAGES =
  'javascript|typescript|js|python|ruby|lua|bash|shell|powershell|applescript|sql|cypher|sparql|gremlin|kql'
const NAMES_LANGUAGE = new RegExp(`^(?:${LANGUAGES})$`)
const TO_RUN =
  /\b(?:code|script|command|statement|snippet|function|expression|program)s?\b.{0,40}\bto (?:be )?(?:run|execut|evaluat)/
const IN_LANGUAGE = new RegExp(
  `^(?:\\S+ ){0,4}(?:${LANGUAGES}) (?:\\S+ )?(?:code|script|command|statement|snippet|expression|quer(?:y|ies))`,
)
/** Names that hold something to run, unless the tool says that they only name something: a country's `code`. */
const RUNNABLE = /^(?:code|scripts?|commands?|cmd|statements?|snippet)$/
const ABOUT_RUNNING = new RegExp(`\\b(?:runs?|execut\\w+|evaluat\\w+|source code|snippet|${LANGUAGES})\\b`)
const NAMES_THING =
  /\b(?:name|id|identifier|iso|iata|letters?|digits?|country|currency|language|postal|zip|status|error)\b/

function isCodeParameter(key: string, schema: JsonObject, tool: JsonObject): boolean {
  const types = [schema.type ?? 'string'].flat()
  if (schema.enum || 'const' in schema || !(types.includes('string') || types.includes('array'))) return false
  const words = wordsOf(key.slice(0, MAX_OPENING_LENGTH))
  const last = words.at(-1) ?? ''
  const about = openingOf(schema.description)
  if (TO_RUN.test(about) || IN_LANGUAGE.test(about) || NAMES_LANGUAGE.test(last)) return true
  const toolName = stringOrNull(tool.name) ?? ''
  if (last === 'query') {
    const namesLanguage = [...words, wordsOf(toolName).at(-1) ?? ''].some((word) => NAMES_LANGUAGE.test(word))
    return namesLanguage && !/\bsearch/.test(`${about} ${wordsOf(toolName).join(' ')}`)
  }
  if (!RUNNABLE.test(last)) return false
  const context = `${words.join(' ')} ${about}`
  if (ABOUT_RUNNING.test(context)) return true
  if (NAMES_THING.test(context)) return false
  if (last !== 'code') return true
  return words.length === 1 && (ABOUT_RUNNING.test(openingOf(tool.description)) || !readVerbOf(toolName))
}

/** The first parameter that takes code, a shell command or a statement to run. Optional objects are never sent, so not read. */
export function codeParameter(tool: JsonObject): string | undefined {
  const schemas = new Set([tool.inputSchema].filter(isObject))
  for (const schema of schemas) {
    const properties = Object.entries(objectOf(schema.properties))
    const found = properties.find(([key, property]) => isCodeParameter(key, objectOf(property), tool))
    if (found) return found[0]
    const inner = [
      schema.items,
      typeof schema.$ref === 'string' && resolveLocalRef(tool.inputSchema, schema.$ref),
      ...stringsOf(schema.required).map((key) => dig(schema.properties, key)),
      ...[schema.anyOf, schema.oneOf, schema.allOf].flatMap(listOf),
    ]
    for (const part of inner) if (isObject(part)) schemas.add(part)
  }
  return undefined
}
