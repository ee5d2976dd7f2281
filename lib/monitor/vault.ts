import { fromBase64, toBase64, utf8 } from '../base/bytes.ts'
import { refuse } from '../model/parse-input.ts'
import { MONITOR_RULES } from '../rules/monitor/rules.ts'
import { SealedError } from './errors.ts'

/** A secret is sealed for one monitor, and opens for no other even if its record is copied. */
export interface Vault {
  /** `field` is the argument that a refusal names. */
  seal(monitorId: string, value: object, field: string): Promise<string>
  open<Value>(monitorId: string, sealed: string): Promise<Value>
}

function randomBytes(count: number): Uint8Array<ArrayBuffer> {
  return crypto.getRandomValues(new Uint8Array(count))
}

export function randomName(prefix: string, bytes: number): string {
  return `${prefix}_${Array.from(randomBytes(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('')}`
}

export function newWebhookSecret(): string {
  return `whsec_${toBase64(randomBytes(32))}`
}

/** AES-256-GCM. Without a key, it refuses to seal. */
export function createVault(keyBytes: Uint8Array<ArrayBuffer> | undefined): Vault {
  let imported: Promise<CryptoKey> | undefined
  const keyFrom = (bytes: Uint8Array<ArrayBuffer>): Promise<CryptoKey> => {
    imported ??= crypto.subtle.importKey('raw', bytes, 'AES-GCM', false, ['encrypt', 'decrypt'])
    return imported
  }
  return {
    async seal(monitorId, value, field) {
      if (!keyBytes) {
        const rule = MONITOR_RULES.noEncryptionKey
        const message = `This must be stored encrypted, and the instance has no ENCRYPTION_KEY. ${rule.fix}`
        refuse(rule, field, message)
      }
      const iv = randomBytes(12)
      const cipher = { name: 'AES-GCM', iv, additionalData: utf8(monitorId) }
      const sealed = await crypto.subtle.encrypt(cipher, await keyFrom(keyBytes), utf8(JSON.stringify(value)))
      return `v1.${toBase64(iv)}.${toBase64(new Uint8Array(sealed))}`
    },
    async open(monitorId, sealed) {
      const [iv, content] = sealed.split('.').slice(1).map(fromBase64)
      if (!keyBytes || !iv || !content) throw new SealedError()
      const cipher = { name: 'AES-GCM', iv, additionalData: utf8(monitorId) }
      const plain = await crypto.subtle.decrypt(cipher, await keyFrom(keyBytes), content).catch(() => {
        throw new SealedError()
      })
      return JSON.parse(new TextDecoder().decode(plain))
    },
  }
}
