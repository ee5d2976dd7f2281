import { Client, Receiver } from '@upstash/qstash'
import * as z from 'zod'
import { MONITOR_ID } from '../records.ts'
import { DeliveryRefSchema } from '../webhooks/delivery-records.ts'

export interface QStashSettings {
  url: string
  token: string
  currentSigningKey: string
  nextSigningKey: string
  /** Where QStash sends our messages. */
  destination: string
}

const monitorId = z.string().regex(MONITOR_ID)

/** The body of a message. It holds ids and digests only, so that QStash learns no secret. */
export const WorkSchema = z.object({
  checks: z.array(monitorId).default([]),
  /** The digest of each check's host, and their flow-control key. An earlier release's message has neither. */
  hosts: z.array(z.string()).optional(),
  key: z.string().optional(),
  deliveries: z.array(DeliveryRefSchema.extend({ monitorId })).default([]),
})
export type Work = z.infer<typeof WorkSchema>

export interface Message {
  work: Work
  /** Of the messages with one key, at most `parallelism` are worked on at once. */
  flowControl: { key: string; parallelism: number }
  delaySeconds: number
}

const PUBLISH_TIMEOUT_MS = 10_000
/** Two retries are enough: a third would come after the tick has sent the work again. */
const RETRIES = 2
const CLOCK_TOLERANCE_SECONDS = 30

/** Rejects after a timeout, since the client has none of its own. */
async function inTime<Result>(work: Promise<Result>): Promise<Result> {
  let timer: ReturnType<typeof setTimeout> | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error('No answer came in time.')), PUBLISH_TIMEOUT_MS)
  })
  return Promise.race([work, late]).finally(() => clearTimeout(timer))
}

/** Describes a failure in our own words, since the client's messages quote whatever the answer held. */
function describeFailure(error: unknown): string {
  const { status } = error as { status?: number }
  if (status === 401 || status === 403) return 'QStash refused QSTASH_TOKEN.'
  if (status === 429) return 'QStash has reached a limit of its plan.'
  return status ? `QStash answered ${status}.` : 'QStash did not answer.'
}

/** Sends one batch, once. Never rejects: `taken` says of each message whether QStash is known to have it. */
export async function publish(
  { url, token, destination }: QStashSettings,
  messages: Message[],
): Promise<{ taken: boolean[]; problem: string }> {
  // Without `devMode: false`, a variable of the process can make the client download and start a server.
  const client = new Client({ baseUrl: url, token, retry: false, enableTelemetry: false, devMode: false })
  const batch = messages.map(({ work, flowControl, delaySeconds }) => ({
    url: destination,
    body: work,
    retries: RETRIES,
    flowControl,
    delay: delaySeconds || undefined,
  }))
  try {
    const answers = (await inTime(client.batchJSON(batch))) as ({ messageId?: unknown } | null)[]
    const taken = messages.map((_, index) => Boolean(answers[index]?.messageId))
    return { taken, problem: 'QStash refused some messages of a batch.' }
  } catch (error) {
    return { taken: messages.map(() => false), problem: describeFailure(error) }
  }
}

/** Whether QStash signed this very body for our destination, with either key, and not too long ago. */
export function isSignedByQStash(settings: QStashSettings, signature: string, body: string): Promise<boolean> {
  const { currentSigningKey, nextSigningKey, destination } = settings
  return new Receiver({ currentSigningKey, nextSigningKey, devMode: false })
    .verify({ signature, body, url: destination, clockTolerance: CLOCK_TOLERANCE_SECONDS })
    .catch(() => false)
}
