/** The median time of a few runs in milliseconds, after one to warm up. */
export async function medianMs(work: () => unknown, runs = 5): Promise<number> {
  await work()
  const times: number[] = []
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    await work()
    times.push(performance.now() - start)
  }
  return times.sort((a, b) => a - b)[runs >> 1] as number
}

/** Prints a figure beside its goal. A miss fails the run. */
export function goal(label: string, value: number, atMost: number): void {
  const met = value <= atMost
  if (!met) process.exitCode = 1
  console.log(`${met ? 'ok  ' : 'MISS'}  ${label}: ${Number(value.toFixed(1))} (goal: at most ${atMost})`)
}
