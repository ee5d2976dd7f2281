import type { Constraint, Grounds, Profile } from '../profile.ts'
import { from, PLAIN_NAME, VALUE_BOUNDS, words } from './grounds.ts'

const TOOLS = from('quoted', 'https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools')
export const CLAUDE_CODE_DOCS = from('quoted', 'https://code.claude.com/docs/en/mcp')
const STRICT_PAGE = 'https://platform.claude.com/docs/en/build-with-claude/structured-outputs'
const STRICT: Grounds = { ...from('documented', `${STRICT_PAGE}/schema-rules`), mode: 'strict' }
const STRICT_REQUEST: Grounds = { ...from('quoted', STRICT_PAGE), mode: 'strict' }
const FAILS_REQUEST: Grounds = {
  ...CLAUDE_CODE_DOCS,
  effect: 'Anthropic refuses the whole request, with every tool in it.',
}

export const CLAUDE_PARAMETER_NAME = '^[a-zA-Z0-9_.-]{1,64}$'
export const COMBINATORS = words('anyOf oneOf allOf')

/** What Claude models demand of a schema, wherever they are served. */
export function claudeSchemaRules(grounds: Grounds): Constraint[] {
  return [
    { kind: 'root-keywords', keywords: COMBINATORS, ...grounds },
    { kind: 'property-names', pattern: CLAUDE_PARAMETER_NAME, ...grounds },
    { kind: 'dialect', dialect: '2020-12', ...grounds },
  ]
}

export const ANTHROPIC: Profile = {
  id: 'anthropic',
  name: 'Anthropic',
  constraints: [
    { kind: 'name-pattern', pattern: PLAIN_NAME, ...TOOLS },
    { kind: 'name-length', max: 128, ...TOOLS },
    ...claudeSchemaRules(FAILS_REQUEST),
    {
      kind: 'unenforced-keywords',
      keywords: [...VALUE_BOUNDS, ...words('minItems maxItems pattern format')],
      ...STRICT_REQUEST,
      mode: 'default',
    },

    {
      kind: 'refused-keywords',
      keywords: [...VALUE_BOUNDS, ...words('oneOf not maxItems uniqueItems contains minContains maxContains')],
      ...STRICT,
    },
    { kind: 'min-items', max: 1, ...STRICT },
    { kind: 'formats', formats: words('date-time time date duration email hostname uri ipv4 ipv6 uuid'), ...STRICT },
    { kind: 'enum-values', types: ['string', 'number', 'boolean', 'null'], ...STRICT },
    { kind: 'closed-objects', ...STRICT },
    { kind: 'lone-any-of', ...STRICT },
    { kind: 'simple-all-of', ...STRICT },
    { kind: 'refs', allow: 'local', ...STRICT },
    { kind: 'no-recursion', ...STRICT },
    { kind: 'pattern-features', features: ['backreference', 'lookaround', 'word-boundary'], ...STRICT },
    {
      kind: 'pattern-features',
      features: ['large-range'],
      ...STRICT,
      severity: 'warning',
      effect: 'Anthropic in strict mode refuses large ranges, without saying how large.',
    },
    { kind: 'tool-count', max: 20, ...STRICT_REQUEST },
    { kind: 'optional-parameters', max: 24, ...STRICT_REQUEST },
    { kind: 'union-parameters', max: 16, ...STRICT_REQUEST },
  ],
}
