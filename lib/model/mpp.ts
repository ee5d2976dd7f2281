import { dig, type JsonObject, listOf, objectsOf, stringOrNull } from '../base/json/value.ts'
import { clip } from '../base/text.ts'
import { challengeParameter } from './challenge.ts'
import { objectIn } from './find-payment-required.ts'
import type { PaymentOption } from './report.ts'

/** The stable terms of an MPP challenge, under x402's names. Its id and its expiry differ on every call. */
export type MppOffer = Omit<PaymentOption, 'valid' | 'price'>

const MAX_CHALLENGES = 16
const MAX_TERM = 200
/** Payment required, its failed verification, and the HTTP status that some servers use as a code. */
const CODES: readonly unknown[] = [-32042, -32043, 402]

function challengesInBody(body: unknown): JsonObject[] {
  const holder = CODES.includes(dig(body, 'error', 'code'))
    ? dig(body, 'error', 'data')
    : dig(body, 'result', '_meta', 'org.paymentauth/payment-required')
  return objectsOf(listOf(dig(holder, 'challenges')).slice(0, MAX_CHALLENGES))
}

function challengesInHeader(header = ''): JsonObject[] {
  const [, ...challenges] = header.split(/(?:^|, ?)Payment /i, MAX_CHALLENGES + 1)
  return challenges.map((challenge) => ({
    method: challengeParameter(challenge, 'method'),
    intent: challengeParameter(challenge, 'intent'),
    request: objectIn(challengeParameter(challenge, 'request') ?? ''),
  }))
}

function term(value: unknown): string | null {
  const text = stringOrNull(value)
  return text && clip(text, MAX_TERM)
}

/** The offers of a reply that asks for payment through the Machine Payments Protocol. None for any other reply. */
export function mppOffersIn(status: number, headers: Record<string, string>, body: unknown): MppOffer[] {
  const inBody = challengesInBody(body)
  const challenges = inBody.length === 0 && status === 402 ? challengesInHeader(headers['www-authenticate']) : inBody
  return challenges
    .filter(({ method }) => typeof method === 'string')
    .map(({ method, intent, request }) => ({
      network: `mpp:${term(method)}`,
      scheme: term(intent),
      amount: term(dig(request, 'amount')),
      asset: term(dig(request, 'currency')),
      payTo: term(dig(request, 'recipient')),
      maxTimeoutSeconds: null,
      extra: null,
    }))
}
