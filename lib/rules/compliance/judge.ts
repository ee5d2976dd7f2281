import type { Access } from '../../model/access.ts'
import type { ProbeStatus, Suite } from '../../model/compliance.ts'
import type { EraEvidence, Evidence, Transport } from '../../model/evidence.ts'
import { describeOutcome, type Exchange } from '../../model/exchange.ts'
import { LATEST_LEGACY, type Revision } from '../../model/revisions.ts'
import { describeHandshakeFailure } from '../connection/access.ts'
import { type Incident, incidentsOf } from '../connection/incidents.ts'
import { fail, type Judgement, unverified } from './judgement.ts'
import type { Probe } from './probe.ts'
import { initialize } from './probes/core.ts'
import { judgeRedirects, redirect } from './probes/http.ts'
import { SUITES } from './suites.ts'

/** One probe's outcome, over all the eras that the server speaks. */
export interface Ruling extends Judgement {
  probe: Pick<Probe, 'id' | 'label' | 'rationale' | 'section'>
  exchange: Exchange
  /** The era whose exchange is shown. Absent if no handshake succeeded. */
  era?: EraEvidence
  revision: Revision
}

const RANKS: Record<ProbeStatus, number> = { pass: 0, skip: 0, warn: 2, fail: 3 }
const weight = ({ status, excuse }: Judgement): number => RANKS[status] - (excuse ? 1 : 0)
const worstOf = <T extends Judgement>(judgements: readonly T[]): T =>
  judgements.reduce((worst, next) => (weight(next) > weight(worst) ? next : worst))

const TURNS = { early: 0, usual: 1, late: 2 }
const MAX_MESSAGES = 5

function combine(probe: Probe, judgements: readonly Judgement[]): Judgement {
  const worst = worstOf(judgements)
  const messages = [...new Set([worst, ...judgements.filter(({ excuse }) => !excuse)].map(({ message }) => message))]
  // An author fixes malformed tools in one go, so all of them are listed.
  const most = probe.id === 'tool_shape' ? messages.length : MAX_MESSAGES
  const rest = messages.length > most ? ` (And ${messages.length - most} more.)` : ''
  return { ...worst, message: messages.slice(0, most).join(' ') + rest }
}

/** One root cause gives one failure. The other probes that it trips point to that one. */
function judgeEra(era: EraEvidence, evidence: Evidence, probes: readonly Probe[]): Map<Probe, Judgement> {
  const owners = new Map<unknown, Probe>()
  const judged = new Map<Probe, Judgement[]>()
  for (const probe of probes.toSorted((a, b) => TURNS[a.turn ?? 'usual'] - TURNS[b.turn ?? 'usual'])) {
    const applies = probe.section[era.era] && probe.transports.includes(era.transport)
    const judgements = [applies ? (probe.judge(era, evidence.contact) ?? []) : []].flat()
    if (judgements.length > 0) judged.set(probe, judgements)
    for (const { cause, status } of judgements) {
      if (status === 'fail' && cause !== undefined && !owners.has(cause)) owners.set(cause, probe)
    }
  }
  const blameOnce = (probe: Probe, judgement: Judgement): Judgement => {
    const owner = owners.get(judgement.cause) ?? probe
    if (owner === probe) return judgement
    const message = `${judgement.message} The cause is the failure of ${owner.id}.`
    return { ...judgement, status: 'warn', excuse: 'unverified', message }
  }
  const combined = new Map<Probe, Judgement>()
  for (const [probe, all] of judged) {
    const blamed = all.map((judgement) => blameOnce(probe, judgement))
    combined.set(probe, combine(probe, blamed))
  }
  return combined
}

function acrossEras(rulings: readonly Ruling[], isDual: boolean): Ruling {
  const worst = worstOf(rulings)
  if (!isDual || worst.status === 'skip') return worst
  const alike = rulings.filter((ruling) => weight(ruling) === weight(worst))
  const where =
    alike.length > 1 ? 'Both eras' : `${worst.era?.era === 'modern' ? 'Modern' : 'Legacy'} era (${worst.revision})`
  return { ...worst, message: `${where}: ${worst.message}` }
}

/** The rulings when no handshake succeeded: only the handshake can be judged, and the rest are unverified. */
function judgeFailedAccess(
  { state, grantFailure }: Access,
  exchange: Exchange,
  suite: Suite,
  transport: Transport,
): Ruling[] {
  const ruling = (probe: Probe, judgement: Judgement): Ruling => ({
    probe,
    revision: LATEST_LEGACY,
    ...judgement,
    exchange: judgement.exchange ?? exchange,
  })
  const isBroken = state === 'down' || state === 'not-mcp'
  const badRedirect = suite === 'full' && exchange.failure?.kind === 'refused' && exchange.redirects.length > 0
  const reason = isBroken
    ? 'the handshake failed'
    : grantFailure
      ? `we have no token. ${grantFailure.message} ${grantFailure.fix ?? ''}`.trim().replace(/\.$/, '')
      : `the server would not let us in (${state}): ${describeOutcome(exchange)}`
  const probes = SUITES.core.filter(({ transports }) => transports.includes(transport))
  const rulings = probes.map((probe) => {
    const fails = probe === initialize && isBroken && !badRedirect
    if (!fails) return ruling(probe, unverified(reason))
    return ruling(probe, fail(`The handshake failed: ${describeHandshakeFailure(exchange)}.`))
  })
  return badRedirect ? [...rulings, ruling(redirect, judgeRedirects(exchange))] : rulings
}

/**
 * A fault of the whole run fails one probe: the one that it names, or else the one whose request showed it, or else
 * the handshake. So each suite keeps its probes, and still fails.
 */
function withIncident(rulings: Ruling[], { problem, exchange, probes }: Incident, eras: EraEvidence[]): Ruling[] {
  const open = rulings.filter(({ status }) => status !== 'fail')
  const blamed =
    probes.flatMap((id) => open.filter(({ probe }) => probe.id === id))[0] ??
    open.find((ruling) => ruling.exchange.request === exchange.request && ruling.excuse === 'unverified') ??
    open[0]
  const sentVersion = exchange.request?.headers['mcp-protocol-version']
  const era = eras.find(({ version }) => version === sentVersion) ?? blamed?.era
  const failure = { ...fail(problem.message), excuse: undefined, exchange, era }
  return rulings.map((ruling) => (ruling === blamed ? { ...ruling, ...failure } : ruling))
}

export function judgeCompliance(evidence: Evidence, access: Access, suite: Suite): Ruling[] {
  if (access.exchange) return judgeFailedAccess(access, access.exchange, suite, evidence.contact.transport)
  const probes = SUITES[suite]
  const eras = evidence.eras.map((era) => ({ era, judged: judgeEra(era, evidence, probes) }))
  const byProbe = probes.flatMap((probe) => {
    const rulings = eras.flatMap(({ era, judged }): Ruling[] => {
      const judgement = judged.get(probe)
      if (!judgement) return []
      return [{ ...judgement, probe, era, revision: era.revision, exchange: judgement.exchange ?? era.handshake }]
    })
    return rulings.length > 0 ? [acrossEras(rulings, eras.length > 1)] : []
  })
  return incidentsOf(evidence).reduce((rulings, incident) => withIncident(rulings, incident, evidence.eras), byProbe)
}
