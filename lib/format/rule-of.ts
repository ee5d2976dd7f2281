export { ruleOf } from '../engine/catalog.ts'
