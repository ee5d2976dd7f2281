import type { Profile } from '../profile.ts'
import { from, PLAIN_NAME } from './grounds.ts'

const VALIDATOR = from(
  'source-code',
  'https://github.com/mistralai/mistral-common/blob/bc022b9/src/mistral_common/protocol/instruct/validator.py',
)

export const MISTRAL: Profile = {
  id: 'mistral',
  name: 'Mistral',
  constraints: [
    { kind: 'name-pattern', pattern: PLAIN_NAME, ...VALIDATOR },
    { kind: 'name-length', max: 64, ...VALIDATOR },
    {
      kind: 'dialect',
      dialect: 'draft-07',
      ...VALIDATOR,
      severity: 'warning',
      effect: "Mistral's own library refuses it. Whether the hosted API does is unconfirmed.",
    },
  ],
}
