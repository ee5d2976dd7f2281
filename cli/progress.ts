import { plural } from '../lib/base/text.ts'
import type { Fetch } from '../lib/client/http/network.ts'

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
const CLEAR_LINE = '\r\u001b[2K'
const EXIT_ON_INTERRUPT = 130

/** Runs `work`, which contacts a server, with a progress line on a terminal. Ctrl-C lets it end its sessions first. */
export async function withProgress<T>(
  label: string | (() => string),
  work: (options: { fetch: Fetch; signal: AbortSignal }) => Promise<T>,
  send: Fetch = fetch,
): Promise<T> {
  const interruption = new AbortController()
  const interrupt = (): void => interruption.abort()
  const isShown = process.stderr.isTTY && process.stdout.isTTY && process.env.TERM !== 'dumb'
  let requests = 0
  let frame = 0
  const draw = (): void => {
    const count = requests > 0 ? `: ${plural(requests, 'request')}` : ''
    process.stderr.write(
      `${CLEAR_LINE}${FRAMES[frame++ % FRAMES.length]} ${typeof label === 'string' ? label : label()}${count}`,
    )
  }
  const counting: Fetch = (url, init) => {
    requests++
    return send(url, init)
  }
  if (isShown) draw()
  const timer = isShown ? setInterval(draw, 80) : undefined
  process.once('SIGINT', interrupt)
  try {
    return await work({ fetch: counting, signal: interruption.signal })
  } finally {
    clearInterval(timer)
    if (isShown) process.stderr.write(CLEAR_LINE)
    process.off('SIGINT', interrupt)
    if (interruption.signal.aborted) process.exit(EXIT_ON_INTERRUPT)
  }
}
