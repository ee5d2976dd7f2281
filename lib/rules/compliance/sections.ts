import { MODERN, type Revision, specUrl } from '../../model/revisions.ts'

/** The section of each era's specification that a probe enforces. A probe applies to the eras that it has a section for. */
export interface Section {
  legacy?: string
  modern?: string
  /** The first revision that has the legacy section. */
  since?: Revision
}

export function sectionUrl({ legacy, modern, since }: Section, revision: Revision): string {
  if (modern && (revision === MODERN || !legacy)) return specUrl(MODERN, modern)
  return specUrl(since && since > revision ? since : revision, legacy as string)
}

export const HTTP = 'basic/transports/streamable-http'

/** The sections of the specification that several probes enforce. */
export const SECTIONS = {
  sending: {
    legacy: 'basic/transports#sending-messages-to-the-server',
    modern: `${HTTP}#sending-messages`,
    since: '2025-03-26',
  },
  responses: { legacy: 'basic/index#responses', modern: 'basic/index#responses', since: '2025-03-26' },
  errors: { legacy: 'basic/index#responses', modern: 'basic/index#error-codes', since: '2025-03-26' },
  schema: { legacy: 'basic/index#schema', modern: 'basic/index#schema' },
  sessions: { legacy: 'basic/transports#session-management', since: '2025-03-26' },
  versionHeader: { modern: `${HTTP}#protocol-version-header` },
} as const satisfies Record<string, Section>
