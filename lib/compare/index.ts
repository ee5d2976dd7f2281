export { compare } from './compare-options.ts'
export { CHANGE_KINDS, IMPACTS, reachesImpact } from './kinds.ts'
export type * from './types.ts'
