import { checkClientConfig } from '../../rules/client-config/index.ts'
import { checkServerJson } from '../../rules/server-json/index.ts'
import { checkHigressFile } from './check-higress.ts'
import { alsoAsMessage, checkMessageFile, checkToolsOrReply } from './check-message.ts'
import { checkPaymentFile } from './check-payment.ts'
import { detectType } from './detect.ts'
import { type FileCheck, type LintedFile, lintAs, ofJson, type Surroundings, syntaxError } from './file-check.ts'
import { privateInConfig, privateInManifest } from './private-values.ts'
import type { LintSetup } from './setup.ts'
import { beginsAsJson, type ParsedSource } from './source.ts'
import type { LintType } from './types.ts'

const CHECKS: Record<LintType, FileCheck> = {
  tools: checkToolsOrReply,
  payment: alsoAsMessage(checkPaymentFile, 'tools/call'),
  'server-json': ofJson((document, { text, packageJson, readBeside }) => ({
    problems: checkServerJson(document.value, packageJson?.(), readBeside),
    secrets: () => privateInManifest(document, text),
  })),
  'client-config'(input) {
    const { source, name, text, parsed, hasBom } = input
    if (!parsed.ok && parsed.cause === 'limit' && beginsAsJson(input)) return syntaxError(parsed, name)
    const checked = checkClientConfig({ ...source, text, hasBom: hasBom || text !== source.text })
    const { host, problems, document } = checked
    const secrets = document && (() => checked.secrets.concat(privateInConfig(document, text, problems)))
    return { problems, document, secrets: secrets ?? 'all', ...(host && { host }) }
  },
  higress: checkHigressFile,
  message: checkMessageFile,
}

/** `lint()` for callers whose arguments are checked already, and who may print source lines. */
export function lintFile(input: ParsedSource, setup: LintSetup, surroundings: Surroundings = {}): LintedFile {
  const type = input.source.type ?? detectType(input)
  return lintAs(type, CHECKS[type], { ...input, ...setup, ...surroundings })
}
