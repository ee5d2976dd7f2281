import { fromBase64, toBase64, utf8 } from '../../base/bytes.ts'

// A receipt is an instance's signature of a report's JSON. With it, the instance knows its own report again without
// having stored anything.

/** The signing key is derived from the instance's, so that no key serves two algorithms. */
async function signingKey(instanceKey: Uint8Array<ArrayBuffer>): Promise<CryptoKey> {
  const material = await crypto.subtle.importKey('raw', instanceKey, 'HKDF', false, ['deriveKey'])
  const derivation = { name: 'HKDF', hash: 'SHA-256', salt: new Uint8Array(), info: utf8('report receipt 1') }
  const hmac = { name: 'HMAC', hash: 'SHA-256', length: 256 }
  return crypto.subtle.deriveKey(derivation, material, hmac, false, ['sign', 'verify'])
}

export async function receiptFor(instanceKey: Uint8Array<ArrayBuffer>, json: string): Promise<string> {
  return toBase64(new Uint8Array(await crypto.subtle.sign('HMAC', await signingKey(instanceKey), utf8(json))))
}

/** Only the spelling that `receiptFor` gives passes, since each spelling would be the id of another stored copy. */
export async function isReceiptFor(
  instanceKey: Uint8Array<ArrayBuffer>,
  json: string,
  receipt: string,
): Promise<boolean> {
  const signature = fromBase64(receipt)
  if (!signature || toBase64(signature) !== receipt) return false
  return crypto.subtle.verify('HMAC', await signingKey(instanceKey), signature, utf8(json))
}
