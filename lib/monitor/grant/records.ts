import * as z from 'zod'
import { MASK } from '../../base/mask.ts'

/** A monitor's OAuth client, as its owner gave it. */
export interface MonitorOAuth {
  shown: z.infer<typeof OAuthViewSchema>
  /** When it was given, in epoch milliseconds. It only goes up, so the later of two grants is known. */
  setAt: number
  /** The `Grant` as it was given, encrypted. Its tokens may have been spent since. */
  sealed: string
}

export const OAuthViewSchema = z.object({
  clientId: z.string(),
  clientSecret: z.literal(MASK).optional(),
  refreshToken: z.literal(MASK).optional(),
  scope: z.string().optional(),
  issuer: z.string().optional(),
  fromLogin: z.literal(true).optional().describe('Somebody logged in to give it.'),
})

/** A monitor's live tokens and pinned issuer. Checks write this record, so it is apart from the settings. */
export interface GrantRecord {
  formatVersion: 1
  /** The `setAt` of the settings that it comes from. */
  setAt: number
  /** New with each write. */
  stamp: string
  sealed: string
}

export interface Renewal {
  /** The stamp of the record that it sets out to replace. Empty if there is none yet. */
  stamp: string
  /** Names the refresh token that it spends, which settings of different ages may share. */
  tokenDigest: string
}

/** How long a reservation lasts if its holder dies. It outlasts a renewal, and the minute for which KV may show an old record. */
export const RESERVATION_MS = 120_000

export interface GrantRecords {
  load(id: string): Promise<GrantRecord | undefined>
  /** Takes the right to spend a record's refresh token. False if another has it, or has replaced the record. */
  reserve(id: string, renewal: Renewal): Promise<boolean>
  /** Gives that right back, with the record unchanged. */
  release(id: string, renewal: Renewal): Promise<void>
  /** Stores a record, unless the monitor has been deleted. It is safe to repeat. */
  save(id: string, record: GrantRecord): Promise<void>
  /** Makes room for the grant of a monitor that is about to be stored, and puts any record there. Without one, what is there stays. */
  prepare(id: string, record?: GrantRecord): Promise<void>
  remove(id: string): Promise<void>
}
