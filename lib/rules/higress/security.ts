import { toLocation } from '../../base/json/path.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { ProxyConfig, Requirement, RestConfig, Scheme } from './config.ts'
import { isUnread, pathOfKey, repeats } from './decode.ts'
import { SECURITY } from './rules.ts'
import { isDirect } from './tool-templates.ts'

function unsupportedField(scheme: Scheme): 'type' | 'scheme' | 'in' | 'name' | undefined {
  if (scheme.type === 'http') return scheme.scheme === 'basic' || scheme.scheme === 'bearer' ? undefined : 'scheme'
  if (scheme.type !== 'apiKey') return 'type'
  if (scheme.in !== 'header' && scheme.in !== 'query') return 'in'
  return scheme.name ? undefined : 'name'
}

function* schemeProblems(schemes: Scheme[]): Generator<Problem> {
  for (const scheme of schemes) {
    const field = unsupportedField(scheme)
    if (!field || isUnread(scheme, field)) continue
    const fault = scheme[field]
      ? `has ${field}: ${quote(scheme[field], 40)}, which Higress does not support`
      : `has no "${field}"`
    const message = `The scheme ${quote(scheme.id, 40)} ${fault}. A call that uses it goes out without its credential.`
    yield { rule: SECURITY.unsupported, path: pathOfKey(scheme, field), message }
  }
  for (const [scheme, first] of repeats(schemes, ({ id }) => id)) {
    const message = `The id ${quote(scheme.id, 40)} is also that of ${toLocation(first.path)}. The last one wins.`
    yield { rule: SECURITY.duplicate, path: pathOfKey(scheme, 'id'), message }
  }
}

/** The requirements in force for each kind of call that reaches a backend. */
function callsOf(config: RestConfig | ProxyConfig): { downstream: Requirement; upstream: Requirement }[] {
  const { security } = config
  const tools = config.mode === 'rest' ? config.tools.filter((tool) => !isDirect(tool)) : config.tools
  if (config.mode === 'proxy' && tools.length === 0) return [security]
  return tools.map(({ security: downstream, requestTemplate: { security: upstream } }) => ({
    downstream: downstream.id ? downstream : security.downstream,
    upstream: upstream.id ? upstream : security.upstream,
  }))
}

function* credentialProblems(config: RestConfig | ProxyConfig, schemes: Map<string, Scheme>): Generator<Problem> {
  const lacking = new Set<Requirement>()
  for (const { downstream, upstream } of callsOf(config)) {
    const scheme = upstream.id ? schemes.get(upstream.id) : undefined
    if (!scheme || unsupportedField(scheme) || scheme.defaultCredential || upstream.credential) continue
    if (isUnread(scheme, 'defaultCredential') || isUnread(upstream, 'credential')) continue
    const forwardsHeader = scheme.type === 'http' && String(config.server.passthroughAuthHeader) === 'true'
    const passesThrough = (downstream.id && downstream.passthrough) || isUnread(downstream, 'passthrough')
    if (!passesThrough && !forwardsHeader) lacking.add(upstream)
  }
  for (const upstream of lacking) {
    const message = `No credential is configured or passed through for the scheme ${quote(upstream.id, 40)}, so Higress adds none to the request.`
    yield { rule: SECURITY.credential, path: pathOfKey(upstream, 'id'), message }
  }
}

export function* securityProblems(config: RestConfig | ProxyConfig): Generator<Problem> {
  const { schemes, downstream, upstream } = config.security
  yield* schemeProblems(schemes)
  if (schemes.some((scheme) => isUnread(scheme, 'id'))) return
  const byId = new Map(schemes.map((scheme) => [scheme.id, scheme]))
  const ofTools = config.tools.flatMap((tool) => [tool.security, tool.requestTemplate.security])
  for (const requirement of [downstream, upstream].concat(ofTools)) {
    if (!requirement.id || byId.has(requirement.id)) continue
    const meant = likelyMeant(requirement.id, byId.keys())
    const message = `No security scheme has the id ${quote(requirement.id, 40)}. Higress only logs that, and the call goes on without the credential.`
    const fix = meant && `Did you mean ${quote(meant)}?`
    yield { rule: SECURITY.unknown, path: pathOfKey(requirement, 'id'), message, fix }
  }
  yield* credentialProblems(config, byId)
}
