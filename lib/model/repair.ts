import type { Path } from '../base/json/path.ts'

/** A change to a parsed file, as a rule states it. Each is made at its problem's path unless it has one of its own. */
export type Repair = { path?: Path } & (
  | { kind: 'rename'; key: string }
  /** Renames the start of every TOML table header that begins with the path. */
  | { kind: 'rename-tables'; key: string }
  /** Gives the key a string, and adds the key if it is absent. */
  | { kind: 'set'; value: string }
  /** Makes an item of each word of a string, in the array that holds it or else in a new one. */
  | { kind: 'split'; firstWords: number }
  /** Leaves the first words of a command, and puts each other word at the start of `args`. */
  | { kind: 'move-arguments'; firstWords: number }
)
