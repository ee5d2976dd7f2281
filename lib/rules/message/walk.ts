export { shortened } from '../../base/json/path.ts'
export { nameOf } from './wording.ts'
