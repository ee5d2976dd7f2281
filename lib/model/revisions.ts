/** The MCP revisions that we speak, oldest first. Being dates, they compare as strings. */
export const REVISIONS = ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'] as const
export type Revision = (typeof REVISIONS)[number]

export const LATEST_LEGACY = '2025-11-25'
export const MODERN = '2026-07-28'

export function isRevision(value: unknown): value is Revision {
  return REVISIONS.includes(value as Revision)
}

/** The known revision whose rules apply to a version that a server names. */
export function nearestRevision(version: string | null | undefined): Revision {
  if (!version || !/^\d{4}-\d{2}-\d{2}$/.test(version)) return LATEST_LEGACY
  return REVISIONS.findLast((revision) => revision <= version) ?? REVISIONS[0]
}

export function specUrl(revision: Revision, page: string): string {
  return `https://modelcontextprotocol.io/specification/${revision}/${page}`
}
