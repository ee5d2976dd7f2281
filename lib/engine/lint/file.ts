import { checkServerJson } from '../../rules/server-json/index.ts'
import { checkConfigFile } from './check-config.ts'
import { checkHigressFile } from './check-higress.ts'
import { alsoAsMessage, checkMessageFile, checkToolsOrReply } from './check-message.ts'
import { checkPaymentFile } from './check-payment.ts'
import { detectType } from './detect.ts'
import { fixable } from './edits.ts'
import { type FileCheck, type LintedFile, lintAs, ofJson, type Surroundings } from './file-check.ts'
import { privateInManifest } from './private-values.ts'
import type { LintSetup } from './setup.ts'
import type { ParsedSource } from './source.ts'
import type { LintType } from './types.ts'

const CHECKS: Record<LintType, FileCheck> = {
  tools: checkToolsOrReply,
  payment: alsoAsMessage(checkPaymentFile, 'tools/call'),
  'server-json': fixable(
    ofJson((document, { text, packageJson, readBeside }) => ({
      problems: checkServerJson(document.value, packageJson?.(), readBeside),
      secrets: () => privateInManifest(document, text),
    })),
  ),
  'client-config': checkConfigFile,
  higress: checkHigressFile,
  message: checkMessageFile,
}

/** `lint()` for callers whose arguments are checked already, and who may print source lines. */
export function lintFile(input: ParsedSource, setup: LintSetup, surroundings: Surroundings = {}): LintedFile {
  const type = input.source.type ?? detectType(input)
  return lintAs(type, CHECKS[type], { ...input, ...setup, ...surroundings })
}
