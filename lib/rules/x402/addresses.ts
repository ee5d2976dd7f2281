import { checksumAddress } from 'viem'

const BASE58 = '123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz'

export function isEvmAddress(text: string): text is `0x${string}` {
  return /^0x[0-9a-fA-F]{40}$/.test(text)
}

/** Under EIP-55 an address in one case carries no checksum, so only mixed case can be wrong. */
export function failsChecksum(text: string): boolean {
  return isEvmAddress(text) && /[a-f]/.test(text) && /[A-F]/.test(text) && checksumAddress(text) !== text
}

/** Base58 that decodes to exactly 32 bytes. */
export function isSolanaAddress(text: string): boolean {
  if (!/^[1-9A-HJ-NP-Za-km-z]{32,44}$/.test(text)) return false
  const digits = text.replace(/^1+/, '')
  const number = [...digits].reduce((sum, digit) => sum * 58n + BigInt(BASE58.indexOf(digit)), 0n)
  const zeroBytes = text.length - digits.length
  return zeroBytes + (digits ? Math.ceil(number.toString(16).length / 2) : 0) === 32
}

/** A form in which equal addresses are equal strings: case matters in Solana's base58, but not in hexadecimal. */
export function comparableAddress(address: string): string {
  return /^0x[0-9a-f]+$/i.test(address) ? address.toLowerCase() : address
}
