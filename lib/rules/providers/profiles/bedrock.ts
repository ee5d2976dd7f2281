import type { Profile } from '../profile.ts'
import { claudeSchemaRules } from './anthropic.ts'
import { from, observedIn, PLAIN_NAME } from './grounds.ts'

const CONVERSE = from(
  'documented',
  'https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html',
)

export const BEDROCK: Profile = {
  id: 'bedrock',
  name: 'Bedrock Converse',
  constraints: [
    { kind: 'name-pattern', pattern: PLAIN_NAME, ...CONVERSE },
    { kind: 'name-length', max: 64, ...CONVERSE },
    { kind: 'description-not-empty', ...CONVERSE },
    ...claudeSchemaRules({
      ...observedIn('vantage-sh/vantage-mcp-server/issues/43'),
      severity: 'warning',
      effect: 'Bedrock refuses it when the model is Claude.',
    }),
  ],
}
