import { type Constraint, effectOf, type Profile } from '../profile.ts'
import { ANTHROPIC } from './anthropic.ts'
import { BEDROCK } from './bedrock.ts'
import { GEMINI, GEMINI_ADDITIONAL_PROPERTIES, GEMINI_SCHEMA_LABEL } from './gemini.ts'
import { MISTRAL } from './mistral.ts'
import { OPENAI } from './openai.ts'

/**
 * The official SDKs write both keywords unasked, and Gemini takes them in its other field, so they do not fail a run.
 * The strict modes of the other providers demand the second.
 */
function softened(constraint: Constraint): Constraint {
  if (constraint === GEMINI_SCHEMA_LABEL) return { ...constraint, severity: 'warning', whenAlone: undefined }
  if (constraint === GEMINI_ADDITIONAL_PROPERTIES) return { ...constraint, severity: 'warning', mode: 'default' }
  return constraint
}

/** The constraints of every provider together, each still naming the provider that it comes from. */
export const PORTABLE: Profile = {
  id: 'generic-strict',
  name: 'Every major provider',
  constraints: [OPENAI, ANTHROPIC, GEMINI, MISTRAL, BEDROCK].flatMap((profile) =>
    profile.constraints.map((constraint) => ({ ...softened(constraint), effect: effectOf(constraint, profile) })),
  ),
}
