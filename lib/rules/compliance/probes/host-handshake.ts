import { describeOutcome, resultOf } from '../../../model/exchange.ts'
import { fail, pass, unverified } from '../judgement.ts'
import { ANY_TRANSPORT, ifAnswered, type Probe } from '../probe.ts'

export const hostHandshake: Probe = {
  id: 'host_handshake',
  label: "A host's capabilities",
  rationale:
    'Hosts declare capabilities such as elicitation.form and extensions, and add new ones. A server that reads them strictly turns those hosts away.',
  fix: "Ignore any field of the client's capabilities that you do not know. Updating the SDK often does that.",
  section: { legacy: 'basic/lifecycle#capability-negotiation', modern: 'basic/versioning#extension-negotiation' },
  transports: ANY_TRANSPORT,
  judge({ complianceRequests: { hostHandshake: withUnknown, plainHandshake, knownHandshake } }) {
    if (!withUnknown) return undefined
    if (resultOf(withUnknown))
      return pass('The capabilities of current hosts, and an unknown one, were accepted.', withUnknown)
    if (!knownHandshake) {
      const refusal = plainHandshake ?? withUnknown
      return unverified(`no second handshake succeeded: ${describeOutcome(refusal)}`, refusal)
    }
    if (resultOf(knownHandshake)) {
      return ifAnswered(withUnknown, (exchange) =>
        fail(
          `The handshake fails when the client declares a capability that the server does not know, so the next host that adds one cannot connect: ${describeOutcome(exchange)}.`,
        ),
      )
    }
    return ifAnswered(knownHandshake, (exchange) =>
      fail(
        `The handshake works with empty client capabilities, and fails with those that current hosts send (roots, sampling, elicitation.form, tasks, extensions), so they cannot connect: ${describeOutcome(exchange)}.`,
      ),
    )
  },
}
