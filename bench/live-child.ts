import { validate } from '../lib/index.ts'
import { medianMs } from './measure.ts'

// Validates the endpoint that it is given, and prints its time and memory as JSON.
// Tool calls stop at 200, which would hide how the rest grows, so there are none.
const options = { endpoint: process.argv[2] as string, probe: 'none' } as const

const heapMiB = (): number => process.memoryUsage().heapUsed / 2 ** 20

function liveMiB(): number {
  globalThis.gc?.()
  return heapMiB()
}

const ms = await medianMs(() => validate(options).then(() => undefined))
const idleMiB = liveMiB()
let peakMiB = 0
let mostLiveMiB = 0
function sample(): void {
  peakMiB = Math.max(peakMiB, heapMiB())
  mostLiveMiB = Math.max(mostLiveMiB, liveMiB())
}

const report = await validate({ ...options, fetch: (url, init) => fetch(url, init).finally(sample) })
sample()
console.log(JSON.stringify({ ms, peakMiB, heldMiB: mostLiveMiB - idleMiB, tools: report.entries.tools.length }))
