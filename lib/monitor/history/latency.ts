// A day's latencies as a short text: the first bucket in use, and then the count of each bucket, all in base 36.

/** Each bucket is this much wider than the last, so that a percentile is within 10% of the true one. */
const GROWTH = 1.2
const RADIX = 36
/** The last bucket begins at about two minutes. */
const LAST_BUCKET = 65

/** Bucket 0 is for less than a millisecond. */
function bucketOf(ms: number): number {
  return ms < 1 ? 0 : Math.min(LAST_BUCKET, 1 + Math.round(Math.log(ms) / Math.log(GROWTH)))
}

function countsIn(histogram: string): number[] {
  const [first = 0, ...counts] = histogram.split(',').map((digits) => Number.parseInt(digits, RADIX) || 0)
  return [...new Array<number>(first).fill(0), ...counts]
}

export function withLatency(histogram: string, ms: number): string {
  const counts = countsIn(histogram)
  const bucket = bucketOf(ms)
  counts[bucket] = (counts[bucket] ?? 0) + 1
  const first = counts.findIndex(Boolean)
  const digits = Array.from(counts.slice(first), (count) => (count ? count.toString(RADIX) : ''))
  return [first.toString(RADIX), ...digits].join(',')
}

/** The latency that this share of the checks did not exceed. Null if none had one. */
export function percentile(histogram: string, share: number): number | null {
  const counts = countsIn(histogram)
  let left = Math.ceil(share * counts.reduce((sum, count) => sum + count, 0))
  for (const [bucket, count] of counts.entries()) {
    left -= count
    if (count > 0 && left <= 0) return bucket === 0 ? 0 : Math.round(GROWTH ** (bucket - 1))
  }
  return null
}
