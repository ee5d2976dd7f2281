import { readAtMost } from '../lib/base/bytes.ts'
import { parseBoundedJson } from '../lib/base/json/bounded.ts'
import { LIMITS, MIB } from '../lib/base/limits.ts'
import { decodeText } from '../lib/base/parse/decode.ts'
import { ARGUMENT_RULES } from '../lib/model/argument-rules.ts'
import { refuse } from '../lib/model/parse-input.ts'

export async function readBodyText(request: Request): Promise<string> {
  if (!request.body) return ''
  const announced = Number(request.headers.get('content-length'))
  const bytes = announced > LIMITS.inputBytes ? undefined : await readAtMost(request.body, LIMITS.inputBytes)
  if (!bytes) {
    refuse(ARGUMENT_RULES.pastLimit, 'body', `The body is larger than the limit of ${LIMITS.inputBytes / MIB} MiB.`)
  }
  return decodeText(bytes).text
}

/** Reads JSON whatever the content type says, since `curl -d` labels it as a form. No body counts as `{}`. */
export async function readJsonBody(request: Request): Promise<unknown> {
  const reading = parseBoundedJson((await readBodyText(request)).trim() || '{}')
  if (reading.ok) return reading.value
  const rule = reading.cause === 'limit' ? ARGUMENT_RULES.pastLimit : ARGUMENT_RULES.unreadable
  return refuse(rule, 'body', `The body ${reading.message}.`)
}
