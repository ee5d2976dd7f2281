import { quote } from '../../base/text.ts'
import { stateAfter } from '../../model/access.ts'
import type { MetadataSearch } from '../../model/evidence.ts'
import type { HttpExchange } from '../../model/exchange.ts'

export const quoteUrl = (url: unknown): string => quote(url, 200)

/** The request that leaves open whether the metadata exists. */
export function unclearAttempt({ attempts }: MetadataSearch): HttpExchange | undefined {
  return attempts.find((attempt) => attempt.failure || ['down', 'blocked'].includes(stateAfter(attempt)))
}

export function foundAt({ attempts, document }: MetadataSearch): string | null {
  return (document && attempts.at(-1)?.request.url) ?? null
}
