import { validate } from '../lib/index.ts'
import { medianMs } from './measure.ts'

// Validates the endpoint that it is given, and prints its time and memory as JSON.
const endpoint = process.argv[2] as string
const heapMiB = (): number => process.memoryUsage().heapUsed / 2 ** 20

let peakMiB = 0
async function sampled(): Promise<unknown> {
  const sampler = setInterval(() => {
    peakMiB = Math.max(peakMiB, heapMiB())
  }, 1)
  const report = await validate({ endpoint })
  clearInterval(sampler)
  peakMiB = Math.max(peakMiB, heapMiB())
  return report
}

const ms = await medianMs(() => validate({ endpoint }), 3)
const kept = [await sampled()]
globalThis.gc?.()
const withReport = heapMiB()
kept.pop()
globalThis.gc?.()
console.log(JSON.stringify({ ms, peakMiB, heldMiB: Math.max(withReport - heapMiB(), 0.1) }))
