import type { Hit } from '../../model/rule.ts'
import type { Text } from './entry.ts'

const ENGINE = /(?:^|[\\/])(docker|podman)(?:\.exe)?$/i
/** The long flags of `run` that take no value. Every other flag takes the next word, unless it has `=`. */
const SWITCH =
  /^--(?:rmi?|init|interactive|tty|detach|privileged|read-only(?:-tmpfs)?|publish-all|quiet|no-\w+|oom-kill-disable|sig-proxy|disable-content-trust|use-api-socket|replace|env-host|http-proxy|tls-verify)$/
const LETTERS: Record<string, string> = { '--interactive': 'i', '--tty': 't', '--detach': 'd' }

/** The switches before the image, by their letter. A word there that cannot be read ends the search, and may be -i. */
function switchesOf(words: readonly Text[]): Map<string, Text> {
  const switches = new Map<string, Text>()
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Text
    const [flag = '', value] = word.value.split('=', 2)
    if (/\s|^[–—]/.test(flag) || (/^[${%]/.test(flag) && at < words.length - 1)) return switches.set('i', word)
    if (!flag.startsWith('-') || flag === '--') break
    const isLong = flag.startsWith('--')
    const letters = isLong ? (LETTERS[flag] ?? '') : (/^-([ditPq]*)/.exec(flag)?.[1] ?? '')
    if (value !== 'false') for (const letter of letters) switches.set(letter, word)
    if (value === undefined && (isLong ? !SWITCH.test(flag) : flag.length === letters.length + 2)) at++
  }
  return switches
}

/** What keeps `docker run` from carrying stdio. `words` is the program and its arguments. */
export function dockerFault(
  words: readonly Text[],
  isInShell: boolean,
): ({ word: Text } & Omit<Hit, 'path'>) | undefined {
  const start = words.findIndex(({ value }) => ENGINE.test(value))
  const run = words.findIndex(({ value }) => value === 'run')
  if (start === -1 || (start > 0 && !isInShell) || run < start) return undefined
  const between = words.slice(start + 1, run).map(({ value }) => value)
  const isOwnRun = between.every((word, at) => word === 'container' || word[0] === '-' || between[at - 1]?.[0] === '-')
  const switches = isOwnRun ? switchesOf(words.slice(run + 1)) : undefined
  if (!switches) return undefined
  const [terminal, detached] = [switches.get('t'), switches.get('d')]
  if (detached) {
    const message = 'With -d the container runs in the background, so the host has no server to talk to.'
    return { word: detached, message, fix: 'Use -i, and neither -d nor -t.' }
  }
  if (!switches.has('i')) {
    const message = 'Without -i the container gets no input, so the server never sees a request.'
    return { word: words[run] as Text, message, fix: `Add "-i" after "run"${terminal ? ', and remove -t' : ''}.` }
  }
  if (!terminal) return undefined
  const fix = 'Use -i without -t.'
  return /podman/i.test(words[start]?.value ?? '')
    ? { word: terminal, fix, severity: 'warning', message: 'With -t a terminal echoes each request into the replies.' }
    : { word: terminal, fix, message: 'Docker refuses -t when its input is no terminal, and a host gives it a pipe.' }
}
