import { isObject, type JsonObject } from '../base/json/value.ts'
import { wordsOf } from './tool-verbs.ts'

const PRICE_WORDS = new Set(['price', 'prices', 'pricing', 'payment', 'payments', 'paid', 'paywall', 'cost'])
const FLAG_WORDS = new Set(['required', 'enabled', 'hint', 'paid', 'paywall', 'payment'])
const AMOUNT_WORDS = new Set(['price', 'pricing', 'cost', 'amount', 'value', 'per', 'usd', 'usdc'])
const MONEY = /^(?:[$€£]|[A-Z]{3,5} )?(\d{1,30}(?:\.\d{1,30})?)(?: ?[A-Za-z]{3,5})?(?:(?:\/| per )\w{1,20})?$/
const MAX_DEPTH = 5

type Sign = 'paid' | 'free'

function signOf(key: string, value: unknown): Sign | undefined {
  const words = wordsOf(key)
  if (typeof value === 'boolean') {
    if (!key.endsWith('x402') && !words.some((word) => FLAG_WORDS.has(word))) return undefined
    return value ? 'paid' : 'free'
  }
  if (!words.some((word) => AMOUNT_WORDS.has(word)) && !key.endsWith('x402')) return undefined
  const amount = typeof value === 'string' ? Number(MONEY.exec(value)?.[1]) : value
  return typeof amount === 'number' && amount > 0 ? 'paid' : undefined
}

function* signsIn(value: unknown, underPriceKey: boolean, depth: number): Generator<Sign> {
  if (depth > MAX_DEPTH || !(isObject(value) || Array.isArray(value))) return
  for (const [key, child] of Object.entries(value)) {
    const aboutPrice = underPriceKey || /x402/i.test(key) || wordsOf(key).some((word) => PRICE_WORDS.has(word))
    const sign = aboutPrice && signOf(key, child)
    // Deeper down, a false flag is about something else, such as an optional parameter.
    if (sign === 'paid' || (sign && depth <= 2)) yield sign
    yield* signsIn(child, aboutPrice, depth + 1)
  }
}

/**
 * Whether `_meta` or `annotations` hold a price or a "paid" flag. No key for this is standard, so any key that names
 * x402, a price or a payment counts. Prose does not, and neither does a price of zero.
 */
export function advertisesPrice(tool: JsonObject): boolean {
  const signs = new Set(signsIn([tool._meta, tool.annotations], false, 0))
  return signs.has('paid') && !signs.has('free')
}

const MAX_DESCRIPTION_LENGTH = 4000
const AMOUNT =
  /[$€£] ?(\d{1,9}(?:\.\d{1,18})?)(?: ?usdc?\b)?|\b(\d{1,9}(?:\.\d{1,18})?) ?(?:usd[ct]?|eurc?|cents?|sats)\b/g
const CHARGE_BEFORE =
  /(?:^|[.;,([|—–-] ?|\b(?:tool|call|request|query|it|this|and|x402) )(?:costs?|charges|priced?|pricing|fee|paid(?: tool)?|pay|x402)(?: (?:is|of|at|per \w+))?[\s:=(,~—–-]*$|\b(?:requires|needs|payment(?: of| required)?)[\s:(]*$/
const CHARGE_AFTER =
  /^ ?(?:(?:\/|per |an? |each )(?:call|request|use|query|invocation|lookup|search)\b|(?:via|over|with|through|using) x402)/

/** Whether the description says what a call costs. An amount that is only talked about, as in "under $50", is none. */
function statesPrice({ description }: JsonObject): boolean {
  if (typeof description !== 'string') return false
  const text = description.slice(0, MAX_DESCRIPTION_LENGTH).toLowerCase().replace(/[*_`]/g, '').replace(/\n/g, '. ')
  return [...text.matchAll(AMOUNT)].some(({ 0: written, 1: afterSign, 2: beforeUnit, index }) => {
    if (Number(afterSign ?? beforeUnit) === 0) return false
    const before = text.slice(Math.max(0, index - 60), index)
    const after = text.slice(index + written.length, index + written.length + 40)
    const standsAlone = /(?:^|[([]|[.|—–-] )$/.test(before) && /^(?:[)\]]|\.?\s*$)/.test(after) && written.includes('.')
    return standsAlone || CHARGE_BEFORE.test(before) || CHARGE_AFTER.test(after)
  })
}

/** Whether a tool states or advertises a price. Only a call can show that it charges one. */
export function seemsPaid(tool: JsonObject): boolean {
  return advertisesPrice(tool) || statesPrice(tool)
}
