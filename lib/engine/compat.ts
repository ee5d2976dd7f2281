import { compare } from '../compare/index.ts'
import { takeSnapshot } from './validate.ts'

/** The drop-in for x402-mcp-validator. `start` is `validate` without compliance and lint. */
export const McpServerValidator: { start: typeof takeSnapshot; compare: typeof compare } = {
  start: takeSnapshot,
  compare,
}
