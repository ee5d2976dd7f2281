import { quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { fieldProblem, type X402Version } from './fields.ts'
import { NAMESPACES, networkName, SOLANA_DEVNET, SOLANA_MAINNET, toCaip2, toV1Name } from './networks.ts'
import { PAYMENT, SOURCES } from './sources.ts'

const SET_NETWORK = 'Set network to a CAIP-2 id, such as "eip155:8453" for Base.'

export const NETWORK_RULES = defineRules(PAYMENT, {
  missing: { code: 'PAY-050', title: 'network is missing', fix: SET_NETWORK },
  wrongType: { code: 'PAY-051', title: 'network is not a string', fix: SET_NETWORK },
  prefix: { code: 'PAY-052', title: 'network has no known CAIP-2 prefix', fix: SET_NETWORK },
  chainId: { code: 'PAY-053', title: 'network has no valid chain id after its prefix', fix: SET_NETWORK },
  caip2InV1: {
    code: 'PAY-054',
    severity: 'warning',
    title: 'A version 1 option names its network by CAIP-2 id',
    source: SOURCES.v1,
    fix: 'Move to version 2, which uses CAIP-2 ids.',
  },
  unlisted: {
    code: 'PAY-055',
    severity: 'info',
    title: 'A version 1 network name is not a listed one',
    source: SOURCES.v1,
    fix: 'Check that your payers and your facilitator know this name.',
  },
  unknownNamespace: {
    code: 'PAY-056',
    severity: 'warning',
    title: 'network is of a kind of chain that we do not know',
    fix: 'Check the spelling, and that your payers and your facilitator support this chain.',
  },
  refusedId: {
    code: 'PAY-057',
    severity: 'warning',
    title: "The reference client's schema refuses the network id",
    source: SOURCES.core,
    fix: 'Use an id of 3 to 8 characters, a colon, and up to 32 letters, digits, "-" or "_", if the chain has one.',
  },
})

const path = ['network']
const CAIP2 = /^[a-z\d-]{3,8}:[\w-]{1,32}$/

function nameProblem(network: string, version: X402Version): Problem | undefined {
  const id = toCaip2(network)
  if (version === 2 || network.trim() === '') {
    const message = `network is ${quote(network)}, which is not a CAIP-2 id, so no client can choose this option.`
    return { rule: NETWORK_RULES.prefix, path, message, ...(id !== network && { fix: `Set it to "${id}".` }) }
  }
  if (id !== network) return undefined
  const message = `network is ${quote(network)}, which the reference clients do not list. Its addresses were not checked.`
  return { rule: NETWORK_RULES.unlisted, path, message }
}

function idProblem(network: string): Problem | undefined {
  const colon = network.indexOf(':')
  const [namespace, reference] = [network.slice(0, colon), network.slice(colon + 1)]
  if (!NAMESPACES.has(namespace) && CAIP2.test(network)) {
    const message = `network is ${quote(network)}, but we know of no x402 scheme for ${quote(namespace)} chains. Unless one is new, clients cannot pay on it.`
    return { rule: NETWORK_RULES.unknownNamespace, path, message }
  }
  if (!NAMESPACES.has(namespace)) {
    const message = `network is ${quote(network)}, but x402 has no scheme for ${quote(namespace)} chains, so clients cannot pay on it.`
    return { rule: NETWORK_RULES.prefix, path, message }
  }
  if (!(namespace === 'eip155' ? /^[1-9]\d{0,31}$/ : /^\S+$/).test(reference)) {
    const message = `network is ${quote(network)}, with no valid chain id after the colon, so no client can choose this option.`
    return { rule: NETWORK_RULES.chainId, path, message }
  }
  if (namespace !== 'solana' || networkName(network) || /^[1-9A-HJ-NP-Za-km-z]{32}$/.test(reference)) return undefined
  return {
    rule: NETWORK_RULES.chainId,
    path,
    severity: 'warning',
    message: `network is ${quote(network)}, but a Solana id is the start of the genesis hash, and the reference client takes no other.`,
    fix: `Set it to "${SOLANA_MAINNET}" (mainnet) or "${SOLANA_DEVNET}" (devnet).`,
  }
}

/** Whether the network names one chain beyond doubt, so that a token can be said to be on another. */
export function namesChain(network: string): boolean {
  const id = toCaip2(network)
  return id.includes(':') && !idProblem(id)
}

export function networkProblem(network: unknown, version: X402Version): Problem | undefined {
  if (typeof network !== 'string') return fieldProblem(network, 'string', path, NETWORK_RULES)
  if (!network.includes(':')) return nameProblem(network, version)
  const problem = idProblem(network)
  if (problem) return problem
  if (version === 2) {
    if (CAIP2.test(network)) return undefined
    const message = `network is ${quote(network)}, which is outside CAIP-2's grammar. The reference client's schema refuses the whole payment request over it, so only clients made for this chain can pay.`
    return { rule: NETWORK_RULES.refusedId, path, message }
  }
  const v1Name = toV1Name(network)
  return {
    rule: NETWORK_RULES.caip2InV1,
    path,
    message: `network is ${quote(network)}, but version 1 uses short names, and its clients reject the whole payment request over one that they do not know.`,
    ...(v1Name && { fix: `Set it to "${v1Name}", or move to version 2.` }),
  }
}
