import { dig, type JsonObject } from '../base/json/value.ts'

function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/))
}

/** Verbs of change wherever they stand in a name. */
const CHANGES = wordSet(`
  abort accept acknowledge activate add adjust allocate alter amend append apply approve assign attach authenticate
  authorize ban bind buy cancel clean cleanup clear click clone close configure confirm connect consume create deactivate
  deallocate decline decommission decrease decrement deduct del delete demote deny deploy deprovision dequeue deregister
  destroy detach disable discard disconnect dismiss dispatch donate downgrade drag drain drop edit emit emulate empty enable
  enqueue enroll erase escalate evict exec execute expire expunge fill finalize finish flush forget hide hover increase
  increment ingest init initialize initiate inject insert install invalidate invoke kick kill launch liquidate logout manage
  merge migrate mkdir modify move mutate mute mv navigate notify obliterate overwrite paste patch pause pay perform persist
  populate prepend press promote provision prune publish purge push put rebase reboot redeem redo register reindex reject
  reload remember remove rename renew repair replace reprioritize reset resize restart restore retract retry revert revoke
  rm rmdir rollback rotate save scroll sell send sendmail set shred shuffle shutdown signin signout signup snooze spawn
  start stop submit subscribe suspend swipe sync teardown terminate toggle transfer trigger truncate undo update upgrade
  upload upsert vacuum wipe withdraw write
`)

/** The verbs of change that destroy something, wherever they stand in a name. */
export const DESTRUCTIVE_VERBS = wordSet('delete destroy erase kill overwrite purge remove terminate wipe')

/** Verbs of change, except as the object of a reading verb: `run_job`, but not `get_job_run`. */
const VERBS_OR_OBJECTS = wordSet(`
  archive backup begin block broadcast build bump burn call capture change charge checkin checkout claim commit complete
  copy deposit download duplicate end eval evaluate export fix follow fork forward go goto grant handle import invite join
  leave like link load lock login make mark mint mount open pin place play print purchase redirect refresh refund release
  reply reserve resolve resume run scale schedule select setup share sign spend split stake star store swap switch take tap
  touch trash turn vote
`)

/** Verbs of change, except beside a reading verb on either side: `book_flight`, but not `book_search`. */
const VERBS_OR_TOPICS = wordSet(`
  bid book comment dm email flag fund issue label order post react record tag tip trade tweet
`)

/** Verbs of change only as the first word, or after "and": `type_text`, but not `mime_type`. */
const LEADING_VERBS = wordSet('bridge log message new pull request seed type use')

/** Verbs that read, and take the words after them as their object. */
const READS = wordSet('get list search find fetch read lookup retrieve describe show')

/** Verbs that read, but that also name things which other verbs act on: `query_run`. */
const READS_OR_TOPICS = wordSet('query view check count inspect browse peek')

/** Verbs that neither read nor change. A reading word after one is its object: `generate_search_report`. */
const OTHER_VERBS = wordSet(`
  compile compose compress convert crawl generate optimise optimize prepare produce render rewrite sort
  train transform warm
`)

const CONJUNCTIONS = wordSet('and or then n plus')
const PHRASES = wordSet('check-in check-out log-in log-out roll-back shut-down tear-down browser-type')

/** The lower-case words of a snake, kebab, dotted, camelCase or namespaced name. */
export function wordsOf(name: string): string[] {
  return name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean)
}

function clausesOf(name: string): string[][] {
  let clause: string[] = []
  const clauses = [clause]
  for (const word of wordsOf(name)) {
    if (CONJUNCTIONS.has(word)) {
      clause = []
      clauses.push(clause)
    } else clause.push(word)
  }
  return clauses
}

/** Whether a word is a verb of change with a prefix, such as `unstar` or `resend`. */
function undoesOrRepeatsChange(word: string): boolean {
  if (!/^(?:un|re)/.test(word) || word === 'recall') return false
  return [CHANGES, VERBS_OR_OBJECTS, VERBS_OR_TOPICS].some((verbs) => verbs.has(word.slice(2)))
}

function changeVerbOfClause(words: string[]): string | undefined {
  const readsAt = words.findIndex((word) => READS.has(word))
  for (const [at, word] of words.entries()) {
    if (CHANGES.has(word) || (word.startsWith('un') && undoesOrRepeatsChange(word))) return word
    // What is listed is plural, so in `list_archive` the list is the thing acted on.
    const actsOnList = words[at - 1] === 'list' && at === words.length - 1
    if (readsAt !== -1 && readsAt < at && !actsOnList) continue
    if (VERBS_OR_OBJECTS.has(word) || undoesOrRepeatsChange(word)) return word
    if (PHRASES.has(`${word}-${words[at + 1]}`)) return `${word} ${words[at + 1]}`
    if (readsAt === -1 && (VERBS_OR_TOPICS.has(word) || (at === 0 && LEADING_VERBS.has(word)))) return word
  }
  return undefined
}

/** Whether a word is a verb of change wherever it stands. */
export function isVerbOfChange(word: string): boolean {
  return CHANGES.has(word)
}

/** The first verb of change in a tool's name. It errs towards finding one, since a call cannot be taken back. */
export function changeVerbOf(name: string): string | undefined {
  return clausesOf(name).map(changeVerbOfClause).find(Boolean)
}

/** The name's reading verb, if it has one and no verb of change. */
export function readVerbOf(name: string): string | undefined {
  if (changeVerbOf(name)) return undefined
  const verb = wordsOf(name).find((word) => [READS, READS_OR_TOPICS, OTHER_VERBS].some((verbs) => verbs.has(word)))
  return verb && !OTHER_VERBS.has(verb) ? verb : undefined
}

/** Whether a tool says that it is destructive, or has a verb of change in its name, whatever else it claims. */
export function mayChangeThings(tool: JsonObject): boolean {
  const hint = dig(tool, 'annotations', 'destructiveHint')
  if (hint === true || hint === 'true') return true
  return typeof tool.name === 'string' && changeVerbOf(tool.name) !== undefined
}
