import { checkClientConfig } from '../../rules/client-config/index.ts'
import type { Span } from '../../rules/client-config/secrets.ts'
import { checkHigress } from '../../rules/higress/check.ts'
import { checkServerJson } from '../../rules/server-json/index.ts'
import { checkMessage } from '../message.ts'
import { checkEncodedPayment, checkPaymentFile, encodedPaymentIn } from './check-payment.ts'
import { checkToolFile } from './check-tools.ts'
import { type CheckOfType, chooseRevision, type JsonCheck, ofJson, placed, syntaxError } from './checked.ts'
import { privateInConfig, privateInManifest } from './private-values.ts'
import { beginsAsJson } from './reading.ts'
import type { LintType } from './types.ts'

const checkManifest: JsonCheck = (document, { text }, _setup, { packageJson }) => ({
  findings: placed(checkServerJson(document.value, packageJson?.()), text, document),
  secrets: () => privateInManifest(document, text),
})

const checkConfig: CheckOfType = (reading) => {
  const { source, text, parsed } = reading
  if (!parsed.ok && parsed.cause === 'limit' && beginsAsJson(reading)) return syntaxError(parsed, reading)
  // The check sees the byte order mark, since it breaks some hosts. Editors do not count it as a column.
  const checked = checkClientConfig(source)
  const { host, problems, document } = checked
  const afterBom = (offset: number): number => Math.max(0, offset - (source.text.length - text.length))
  const located = problems.map((problem) => ({
    ...problem,
    offset: afterBom(problem.offset ?? document?.offsetOf(problem.path, 'key') ?? 0),
  }))
  const spans = (): Span[] =>
    checked.secrets
      .concat(document ? privateInConfig(document, source.text, problems) : [])
      .map(({ offset, length }) => ({ offset: afterBom(offset), length }))
  return { findings: placed(located, text), secrets: document ? spans : 'all', ...(host && { host }) }
}

const checkPlainPayment = ofJson((document, { source, text }, _setup, { baseline }) =>
  checkPaymentFile(document, text, chooseRevision(source.protocolVersion ?? baseline).revision),
)

const checkPayment: CheckOfType = (reading, setup, surroundings) => {
  const encoded = encodedPaymentIn(reading.text)
  return encoded ? checkEncodedPayment(encoded, reading.text) : checkPlainPayment(reading, setup, surroundings)
}

const checkRpc: JsonCheck = (_document, { source, text, json }, _setup, { baseline }) => {
  const { revision, notes } = chooseRevision(source.protocolVersion ?? baseline)
  const { findings } = checkMessage({ text: json, protocolVersion: revision })
  return { findings: placed(notes, text).concat(findings), protocolVersion: revision }
}

const checkGateway: CheckOfType = ({ source, text }, { profiles, mode }, { baseline }) => {
  const { revision, notes } = chooseRevision(source.protocolVersion ?? baseline)
  const { findings, secrets } = checkHigress(text, { revision, profiles, mode })
  return { findings: placed(notes, text).concat(findings), secrets }
}

export const CHECKS: Record<LintType, CheckOfType> = {
  tools: checkToolFile,
  'server-json': ofJson(checkManifest),
  'client-config': checkConfig,
  payment: checkPayment,
  higress: checkGateway,
  message: ofJson(checkRpc),
}
