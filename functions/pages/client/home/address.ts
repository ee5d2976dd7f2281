import { parseHttpUrl } from '../../../../lib/base/address.ts'
import { MASK } from '../../../../lib/base/mask.ts'
import { pathKeyMasker } from '../../../../lib/base/path-keys.ts'
import { maskEndpoint } from '../../../../lib/client/http/credentials.ts'
import { byId, inputValue } from '../dom.ts'

// The page's address names the endpoint. An address is copied, synced and logged, so it never holds a secret.

/** The endpoint that the form was last given, if its secrets are masked. */
let incomplete: string | undefined

export function addressFor(endpoint: string): string {
  const url = parseHttpUrl(endpoint)
  if (!url) return '/'
  const masked = pathKeyMasker([url.href])(maskEndpoint(url))
  return `/?endpoint=${encodeURIComponent(masked).replace(/%3A|%2F/g, decodeURIComponent)}`
}

export function endpointInAddress(): string {
  return new URLSearchParams(location.search).get('endpoint')?.trim() ?? ''
}

export function fillEndpoint(endpoint: string): void {
  byId<HTMLInputElement>('endpoint').value = endpoint
  incomplete = endpoint.includes(MASK) ? endpoint : undefined
}

/** Throws if the form's endpoint is still masked, since the server would take the mask for a wrong key. */
export function refuseMaskedEndpoint(): void {
  if (inputValue('endpoint') !== incomplete) return
  byId('endpoint').focus()
  throw new Error(`Endpoint: Put the real value in the place of ${MASK}. The page's address keeps no key.`)
}
