import type { JsonObject } from '../base/json/value.ts'
import type { Era, EraEvidence } from '../model/evidence.ts'
import { type Exchange, resultOf } from '../model/exchange.ts'
import { LATEST_LEGACY } from '../model/revisions.ts'
import { initializeParams } from './http/jsonrpc.ts'

const APPS = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } }
const ELICITATION = { form: {}, url: {} }

/** The legacy ones are what VS Code 1.140 sends. The modern ones are the same, as 2026-07-28 spells them. */
const HOST_CAPABILITIES: Record<Era, JsonObject> = {
  legacy: {
    roots: { listChanged: true },
    sampling: {},
    elicitation: ELICITATION,
    tasks: { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } },
    extensions: APPS,
  },
  modern: {
    roots: {},
    sampling: {},
    elicitation: ELICITATION,
    extensions: { ...APPS, 'io.modelcontextprotocol/tasks': {} },
  },
}

/** The capabilities of a current host, and one that no server knows. */
export function hostCapabilities(era: Era): JsonObject {
  return { ...HOST_CAPABILITIES[era], mcpLookoutUnknown: {} }
}

/** Hosts offer the latest version, unless the server is already known to refuse that. */
export function hostParams({ refusedOffer, version }: EraEvidence, capabilities: JsonObject): JsonObject {
  return initializeParams(refusedOffer ? version : LATEST_LEGACY, capabilities)
}

/**
 * Shakes hands with `hostCapabilities`. Only a refusal leads to more requests, which find what was refused.
 * `greet` sends one handshake, in a spare session.
 */
export async function sendHostHandshakes(
  { era, complianceRequests: sent }: EraEvidence,
  greet: (capabilities: JsonObject) => Promise<Exchange>,
): Promise<void> {
  const ofHosts = HOST_CAPABILITIES[era]
  const withUnknown = hostCapabilities(era)
  sent.hostHandshake = await greet(withUnknown)
  if (resultOf(sent.hostHandshake) || sent.hostHandshake.failure) return
  // Some servers refuse every second handshake, whatever it holds.
  sent.plainHandshake = await greet({})
  if (!resultOf(sent.plainHandshake)) return
  sent.knownHandshake = await greet(ofHosts)
  if (resultOf(sent.knownHandshake)) sent.hostHandshake = await greet(withUnknown)
}
