import { chooseProfiles, type TargetChoice } from './choose.ts'
import { parseOwnProfiles } from './own-profiles.ts'
import type { Profile } from './profile.ts'

export { BUILT_IN_PROFILES } from './choose.ts'

interface ProfileChoice extends TargetChoice {
  /** The user's own: a list, or a map by id, in our format or mcpconform's. One replaces a built-in of its id. */
  profiles?: unknown
}

/** The profiles to check against, each once. Throws an `InputError` for an unknown target or a bad profile. */
export function resolveProfiles(choice: ProfileChoice): Profile[] {
  return chooseProfiles(choice, parseOwnProfiles(choice.profiles))
}
