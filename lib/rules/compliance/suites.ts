import type { Suite } from '../../model/compliance.ts'
import { LATEST_LEGACY, MODERN, REVISIONS } from '../../model/revisions.ts'
import type { Rule } from '../../model/rule.ts'
import type { Probe } from './probe.ts'
import { CORE_PROBES } from './probes/core.ts'
import { hostHandshake } from './probes/host-handshake.ts'
import { HTTP_PROBES } from './probes/http.ts'
import { JSONRPC_PROBES } from './probes/jsonrpc.ts'
import { LEGACY_PROBES } from './probes/legacy.ts'
import { LIST_PROBES } from './probes/lists.ts'
import { MODERN_CONDUCT_PROBES } from './probes/modern-conduct.ts'
import { MODERN_REQUEST_PROBES } from './probes/modern-requests.ts'
import { MODERN_RESULT_PROBES } from './probes/modern-results.ts'
import { RESULT_PROBES } from './probes/results.ts'
import { sectionUrl } from './sections.ts'

export const SUITES: Record<Suite, readonly Probe[]> = {
  core: CORE_PROBES,
  full: [
    ...CORE_PROBES,
    hostHandshake,
    ...JSONRPC_PROBES,
    ...LIST_PROBES,
    ...RESULT_PROBES,
    ...HTTP_PROBES,
    ...LEGACY_PROBES,
    ...MODERN_RESULT_PROBES,
    ...MODERN_REQUEST_PROBES,
    ...MODERN_CONDUCT_PROBES,
  ],
}

/** A probe as the rule of its findings, whose severity follows the probe's status. */
export function probeRule({ id, label, fix, section }: Probe): Rule {
  const revisions = REVISIONS.filter((revision) => (revision === MODERN ? section.modern : section.legacy))
  return {
    code: `compliance/${id}`,
    family: 'compliance',
    severity: 'error',
    title: label,
    fix,
    source: sectionUrl(section, section.modern ? MODERN : LATEST_LEGACY),
    revisions,
  }
}
