import type { Rule } from '../../model/rule.ts'
import { DECODING } from './decode.ts'
import { LOADING } from './loading.ts'
import { REQUEST } from './request.ts'
import { REQUEST_URL } from './request-url.ts'
import { SECURITY } from './security.ts'
import { SERVER } from './server.ts'
import { STRICTER } from './stricter.ts'
import { DATA } from './template-data.ts'
import { EVALUATION } from './template-use.ts'

/** An error is what Higress refuses to load. Whatever loads is at most a warning. */
export const HIGRESS_RULES: readonly Rule[] = [
  DECODING,
  LOADING,
  STRICTER,
  SERVER,
  SECURITY,
  REQUEST,
  REQUEST_URL,
  DATA,
  EVALUATION,
].flatMap((family) => Object.values(family))
