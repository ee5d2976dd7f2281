import { isLoopbackHost } from '../../lib/base/address.ts'
import { groupBy } from '../../lib/base/collections.ts'
import { mapStrings } from '../../lib/base/json/map-strings.ts'
import type { JsonObject } from '../../lib/base/json/value.ts'
import { lockEntryOf } from '../../lib/compare/lock/entry.ts'
import type { Lock } from '../../lib/compare/lock/file.ts'
import { holdAgainstLock, type LockOutcome, type LockPolicy, type LockRead } from '../../lib/engine/check/locking.ts'
import { type CheckedServer, worstVerdict } from '../../lib/engine/check/result.ts'
import type { LintSetup } from '../../lib/engine/lint/setup.ts'
import { type Finding, verdictOf } from '../../lib/model/finding.ts'
import { applyOverrides, finish, type Overrides } from '../../lib/model/finish.ts'
import type { Report } from '../../lib/model/report.ts'
import { estimateTokens } from '../../lib/model/tokens.ts'
import { CHECK } from '../../lib/rules/check/rules.ts'
import { judgeSet } from '../../lib/rules/check/set.ts'
import { BUILT_IN_PROFILES } from '../../lib/rules/providers/choose.ts'
import { localPathMasker } from './local-paths.ts'
import type { Visit } from './visit.ts'

function loadedTools({ server, report }: Visit): JsonObject[] {
  return report?.entries.tools.filter(({ name }) => server.loadsTool(name)) ?? []
}

function lockReadOf({ server: { project, route }, report }: Visit): LockRead | undefined {
  if (!report) return undefined
  // Only a server on this machine knows its paths. In another's words, "/app" is just text.
  const isLocal = !route.remote || isLoopbackHost(new URL(route.remote.endpoint).hostname)
  const portable = isLocal ? (mapStrings(report, localPathMasker(project, route.launch)) as Report) : report
  return { entry: lockEntryOf(portable), state: report.state }
}

export function lockOutcomeOf(visit: Visit, lock: Lock, policy: LockPolicy): LockOutcome {
  return holdAgainstLock(lock.get(visit.server.name), lockReadOf(visit), policy)
}

export function judgeServer(visit: Visit, locked: LockOutcome | undefined, overrides: Overrides): CheckedServer {
  const { server, report } = visit
  const ours = applyOverrides([...visit.findings, ...(locked?.findings ?? [])], overrides)
  // A process that does not come up without its variables is not known to be broken.
  const lackedValue = report?.state !== 'up' && visit.findings.some(({ code }) => code === CHECK.unsetVariable.code)
  // A tool that the entry switches off reaches no model. Its errors stay, since a client may refuse the whole list.
  const matters = ({ tool, target, severity }: Finding): boolean =>
    tool === undefined || server.loadsTool(tool) || (severity === 'error' && !target)
  const theirs = (report?.findings ?? [])
    .filter(matters)
    .map(
      (finding): Finding =>
        lackedValue && finding.severity === 'error' ? { ...finding, severity: 'warning' } : finding,
    )
  const isSame = theirs.length === report?.findings.length || report?.verdict === 'unknown'
  const seen = !report || lackedValue ? 'unknown' : isSame ? report.verdict : verdictOf(theirs)
  const tools = report?.state === 'up' ? loadedTools(visit) : undefined
  return {
    name: server.name,
    file: server.file,
    line: server.line,
    state: report?.state ?? 'skipped',
    verdict: worstVerdict([seen, verdictOf(ours), locked?.isPartial ? 'unknown' : 'pass']),
    toolCount: tools?.length ?? null,
    tokens: tools ? estimateTokens(tools, report?.coverage.complete.tools) : null,
    findings: [...ours, ...theirs],
    lock: locked?.lock,
    impact: locked?.impact,
    changes: locked?.changes,
  }
}

/** Judges the servers that each host loads together. `servers` are the judged `visits`, in their order. */
export function judgeSets(visits: readonly Visit[], servers: readonly CheckedServer[], setup: LintSetup): Finding[] {
  const seen = visits.flatMap((visit, at) => {
    const tokens = servers[at]?.tokens
    return tokens ? { ...visit.server, tools: loadedTools(visit), tokens } : []
  })
  return [...groupBy(seen, ({ set }) => set).values()].flatMap((set) => {
    const [{ host, file }] = set
    const ofHost = BUILT_IN_PROFILES.filter(({ id }) => id === host && !setup.targets.includes(id))
    // A host loads one server of each name, whichever of its files names it.
    const members = [...new Map(set.map((member) => [member.ownName, member])).values()]
    const problems = judgeSet(members, { ...setup, profiles: [...setup.profiles, ...ofHost] })
    return finish(problems, { file, overrides: setup.overrides })
  })
}
