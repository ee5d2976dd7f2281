interface Span {
  start: number
  end: number
}

const STATUS_LINE = /\s*HTTP\/[\d.]+ \d{3}/y
/** A field name alone could begin a YAML file, so `data` must hold JSON or a path somewhere too. */
const FIRST_FIELD = /\s*(?:event|data|id|retry|):/y
const DATA_FIELD = /^data: ?[{[/]/m

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset
  return pattern.test(text)
}

/** Where the body begins, after the header blocks that `curl -i` prints for redirects and for the reply. */
function bodyStart(text: string): number {
  // A server's own byte order mark stands after the headers, where decoding does not see it.
  const blankLine = /\n\r*\n\uFEFF?/g
  let start = 0
  while (matchesAt(STATUS_LINE, text, start)) {
    start = matchesAt(blankLine, text, STATUS_LINE.lastIndex) ? blankLine.lastIndex : text.length
  }
  return start
}

/** The spans of each event's `data` lines. eventsource-parser keeps no offsets, and drops an unended last event. */
function* eventsIn(text: string, from: number): Generator<Span[]> {
  const lines = /([^\r\n]*)(?:\r\n?|\n|$)/y
  let data: Span[] = []
  for (lines.lastIndex = from; lines.lastIndex < text.length; ) {
    const start = lines.lastIndex
    const line = lines.exec(text)?.[1] ?? ''
    if (line.startsWith('data:')) data.push({ start: start + 'data:'.length, end: start + line.length })
    else if (!line.trim() && data.length > 0) {
      yield data
      data = []
    }
  }
  if (data.length > 0) yield data
}

/** A stream also carries notifications and other replies. From the most wanted to the least: */
const WANTED = [/"tools"\s*:\s*\[/, /"(?:result|error)"\s*:/, /^\s*[{[]/]

function mainEvent(text: string, from: number): Span[] {
  let best = { rank: WANTED.length, spans: [] as Span[] }
  for (const spans of eventsIn(text, from)) {
    const data = spans.map(({ start, end }) => text.slice(start, end)).join('\n')
    const rank = WANTED.findIndex((pattern) => pattern.test(data))
    if (rank !== -1 && rank <= best.rank) best = { rank, spans }
  }
  return best.spans
}

/**
 * The JSON in what curl printed: an event stream, or any body under the headers of `curl -i`. Spaces stand in for
 * the text before it, so its offsets, lines and columns are true. Undefined if the text is no capture.
 */
export function jsonOfCapture(text: string): string | undefined {
  const start = bodyStart(text)
  const isStream = matchesAt(FIRST_FIELD, text, start) && DATA_FIELD.test(text.slice(start))
  if (!isStream && start === 0) return undefined
  const spans = isStream ? mainEvent(text, start) : [{ start, end: text.length }]
  const blank = (from: number, to: number): string =>
    text.slice(from, to).replace(/[^\r\n]+/g, (run) => ' '.repeat(run.length))
  return spans.reduce((json, span) => json + blank(json.length, span.start) + text.slice(span.start, span.end), '')
}
