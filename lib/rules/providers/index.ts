import type { Profile } from './profile.ts'

export type { Profile } from './profile.ts'

export const BUILT_IN_PROFILES: readonly Profile[] = []

export function resolveProfiles(options: { targets?: string[]; portable?: boolean; profiles?: unknown }): Profile[] {
  return BUILT_IN_PROFILES.filter(({ id }) => options.targets?.includes(id))
}
