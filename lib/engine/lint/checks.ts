import { checkClientConfig } from '../../rules/client-config/index.ts'
import type { Span } from '../../rules/client-config/secrets.ts'
import { checkHigress } from '../../rules/higress/check.ts'
import { checkServerJson } from '../../rules/server-json/index.ts'
import { messageProblems } from '../message.ts'
import { checkPaymentFile } from './check-payment.ts'
import { checkToolFile } from './check-tools.ts'
import { type CheckOfType, chooseRevision, type JsonCheck, ofJson, syntaxError } from './checked.ts'
import { privateInConfig, privateInManifest } from './private-values.ts'
import { beginsAsJson } from './reading.ts'
import type { LintType } from './types.ts'

const checkManifest: JsonCheck = (document, { text }, _setup, { packageJson }) => ({
  problems: checkServerJson(document.value, packageJson?.()),
  secrets: () => privateInManifest(document, text),
})

const checkConfig: CheckOfType = (reading, _setup, { hasBom }) => {
  const { source, text, parsed } = reading
  if (!parsed.ok && parsed.cause === 'limit' && beginsAsJson(reading)) return syntaxError(parsed, reading)
  const checked = checkClientConfig({ ...source, text, hasBom: hasBom || text !== source.text })
  const { host, problems, document } = checked
  const secrets = document ? (): Span[] => checked.secrets.concat(privateInConfig(document, text, problems)) : 'all'
  return { problems, document, secrets, ...(host && { host }) }
}

const checkRpc: JsonCheck = (_document, { source, json }, _setup, { baseline }) => {
  const { revision, notes } = chooseRevision(source.protocolVersion ?? baseline)
  const problems = messageProblems({ text: json, protocolVersion: revision })
  return { problems: notes.concat(problems), protocolVersion: revision }
}

const checkGateway: CheckOfType = ({ source, text }, { profiles, mode }, { baseline }) => {
  const { revision, notes } = chooseRevision(source.protocolVersion ?? baseline)
  const { problems, secrets } = checkHigress(text, { revision, profiles, mode })
  return { problems: notes.concat(problems), secrets }
}

export const CHECKS: Record<LintType, CheckOfType> = {
  tools: checkToolFile,
  'server-json': ofJson(checkManifest),
  'client-config': checkConfig,
  payment: checkPaymentFile,
  higress: checkGateway,
  message: ofJson(checkRpc),
}
