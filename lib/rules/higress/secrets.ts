import { isObject } from '../../base/json/value.ts'
import type { YamlDocument } from '../../base/parse/yaml.ts'
import { hintsAtSecret, isSecretName } from '../../base/secret-names.ts'
import type { Span } from '../../base/secret-spans.ts'

/** The fields in which the format itself keeps a credential. */
const CREDENTIAL_KEY = /^(?:default)?credential$/i
const SCHEMA_KEY = /^(?:args|outputSchema)$/i

/** Keys of the format under which no credential is kept. */
const HARMLESS_KEY =
  /^(?:server(?:Name|Tools)?|tool(?:s|Set)|allowTools|name|type|description|args(?:To\w+)?|required|position|enum|items|properties|\w+Template|url|method|headers|key|(?:pre|ap)pendBody|body|id|in|scheme|transport|\w*security\w*)$/i

/** Everything under server.config counts, since that is where a template's keys are kept, under any name. */
function findSecrets(value: unknown, path: string[], isSecret: boolean, found: () => void): void {
  if (typeof value !== 'object') {
    if (isSecret && value !== '') found()
    return
  }
  const header = isObject(value) && typeof value.key === 'string' ? value.key : ''
  const isCredentialHeader = hintsAtSecret(header)
  for (const [key, child] of Object.entries(value ?? {})) {
    if (!isSecret && SCHEMA_KEY.test(key)) continue
    const isLiteralHeader = isCredentialHeader && key === 'value' && !String(child).includes('{{')
    const holdsSecret = isSecret || key === 'config' || CREDENTIAL_KEY.test(key) || isLiteralHeader || isSecretName(key)
    path.push(key)
    findSecrets(child, path, holdsSecret, found)
    path.pop()
  }
}

export function secretsOfDocument(document: YamlDocument): Span[] {
  const path: string[] = []
  const spans: Span[] = []
  findSecrets(document.value, path, false, () => {
    const offset = document.offsetOf(path)
    spans.push({ offset, length: document.endOf(path) - offset })
  })
  return spans
}

/** The secrets of a text that could not be read whole: the rest of the line after any key but a harmless one. */
export function secretsOfBrokenText(text: string): Span[] {
  const spans: Span[] = []
  const key = /(?<![\w-])([\w-]{1,80})(?:["']:|: ) *(?=\S)/g
  const restOfLine = /.*/y
  for (let match = key.exec(text); match; match = key.exec(text)) {
    if (HARMLESS_KEY.test(match[1] as string)) continue
    restOfLine.lastIndex = key.lastIndex
    const length = restOfLine.exec(text)?.[0].length ?? 0
    spans.push({ offset: key.lastIndex, length })
    key.lastIndex += length
  }
  return spans
}
