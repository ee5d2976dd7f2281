import { MIB } from '../../base/limits.ts'

export const SHARE_LIMITS = {
  /** For how long a shared report is kept. */
  days: 30,
  /** For how long a report can be shared. It is less than `days`, so a link that has expired stays dead. */
  receiptDays: 7,
  jsonBytes: 8 * MIB,
  /** Compressed, and in base64. */
  storedBytes: 2 * MIB,
  /** The default of `MAX_SHARED_MIB_PER_DAY`. */
  mibPerDay: 10,
} as const
