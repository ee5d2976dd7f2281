import type { Revision } from '../../revisions.ts'
import type { Mode, Profile } from '../providers/profile.ts'
import type { Problem } from '../rule.ts'

export interface ToolCheckOptions {
  revision: Revision
  profiles: Profile[]
  mode: Mode
  serverName?: string
}

export function checkTools(_tools: readonly unknown[], _options: ToolCheckOptions): Problem[] {
  return []
}
