import { beginsAsJson } from '../../base/json/begins.ts'
import { checkClientConfig } from '../../rules/client-config/index.ts'
import { withEdits } from './edits.ts'
import { type FileInput, type FileProblems, syntaxError } from './file-check.ts'
import { privateInConfig } from './private-values.ts'

export function checkConfigFile(input: FileInput): FileProblems {
  const { source, name, text, parsed, hasBom } = input
  if (!parsed.ok && parsed.cause === 'limit' && beginsAsJson(input.json)) return syntaxError(parsed, name)
  const checked = checkClientConfig({ ...source, text, hasBom: hasBom || text !== source.text })
  const { host, problems, document, isToml } = checked
  if (!document) return { problems, secrets: 'all', ...(host && { host }) }
  return {
    problems: withEdits(problems, { text, document, isToml }),
    document,
    secrets: () => checked.secrets.concat(privateInConfig(document, text, problems)),
    ...(host && { host }),
  }
}
