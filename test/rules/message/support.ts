import { type CheckMessageOptions, checkMessage } from '../../../lib/engine/message.ts'
import type { Revision } from '../../../lib/model/revisions.ts'

export const JUNE = '2025-06-18'
export const NOVEMBER = '2025-11-25'
export const JULY = '2026-07-28'
export const EXACT_REVISIONS = [JUNE, NOVEMBER, JULY] as const

export const MODERN_META = {
  'io.modelcontextprotocol/protocolVersion': JULY,
  'io.modelcontextprotocol/clientCapabilities': {},
}

type Settings = Pick<CheckMessageOptions, 'mode' | 'method'>

export function check(input: unknown, protocolVersion: Revision = NOVEMBER, settings: Settings = {}) {
  return checkMessage({ text: typeof input === 'string' ? input : JSON.stringify(input), protocolVersion, ...settings })
}

/** Each error and warning as "error $.id". */
export function faults(...args: Parameters<typeof check>) {
  return check(...args)
    .findings.filter(({ severity }) => severity !== 'info')
    .map(({ severity, location }) => `${severity} ${location}`)
}

export const request = (method: string, params?: unknown) => ({ jsonrpc: '2.0', id: 1, method, params })
export const notification = (method: string, params?: unknown) => ({ jsonrpc: '2.0', method, params })
export const response = (result: unknown) => ({ jsonrpc: '2.0', id: 1, result })
export const failure = (error: unknown) => ({ jsonrpc: '2.0', id: 1, error })
