export { likelyMeant as intendedName } from '../../base/spelling.ts'
