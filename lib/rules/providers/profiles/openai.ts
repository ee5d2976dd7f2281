import type { Grounds, Profile } from '../profile.ts'
import { from, observedIn, PLAIN_NAME, VALUE_BOUNDS, words } from './grounds.ts'

const SDK = from(
  'source-code',
  'https://github.com/openai/openai-python/blob/e43b422/src/openai/types/shared_params/function_definition.py',
)
const STRICT: Grounds = {
  ...from('quoted', 'https://developers.openai.com/api/docs/guides/structured-outputs'),
  mode: 'strict',
}
const LOOKAROUND = observedIn('cline/cline/pull/14019')

export const OPENAI: Profile = {
  id: 'openai',
  name: 'OpenAI',
  constraints: [
    { kind: 'name-pattern', pattern: PLAIN_NAME, ...SDK },
    { kind: 'name-length', max: 64, ...SDK },
    {
      kind: 'description-length',
      max: 1024,
      ...from('unconfirmed', 'https://learn.microsoft.com/en-us/azure/foundry/openai/how-to/function-calling'),
      effect: 'Azure OpenAI documents that limit. Whether OpenAI itself still enforces it is unconfirmed.',
    },
    { kind: 'tool-count', max: 128, ...from('unconfirmed', 'https://github.com/openai/openai-openapi') },
    {
      kind: 'root-keywords',
      keywords: words('anyOf oneOf allOf enum not'),
      ...observedIn('makenotion/notion-mcp-server/issues/340'),
      effect: 'OpenAI refuses the whole request, with every tool in it.',
    },
    { kind: 'array-items', ...observedIn('ruvnet/ruflo/issues/1294') },
    { kind: 'root-properties', ...observedIn('inboxapi/cli/issues/106') },
    { kind: 'pattern-features', features: ['unicode-property'], ...observedIn('BerriAI/litellm/pull/40485') },
    {
      kind: 'pattern-features',
      features: ['lookaround'],
      ...LOOKAROUND,
      mode: 'default',
      severity: 'warning',
      effect: 'OpenAI refuses the whole request on some of its routes.',
    },
    {
      kind: 'unenforced-keywords',
      keywords: [...VALUE_BOUNDS, ...words('minItems maxItems pattern format')],
      ...STRICT,
      mode: 'default',
      effect: 'Outside strict mode, OpenAI does not hold the model to that.',
    },

    { kind: 'pattern-features', features: ['lookaround'], ...LOOKAROUND, mode: 'strict' },
    { kind: 'closed-objects', ...STRICT },
    { kind: 'all-required', ...STRICT },
    {
      kind: 'refused-keywords',
      keywords: words('allOf oneOf not dependentRequired dependentSchemas if then else'),
      ...STRICT,
    },
    { kind: 'formats', formats: words('date-time time date duration email hostname ipv4 ipv6 uuid'), ...STRICT },
    {
      kind: 'unenforced-keywords',
      keywords: words('minLength maxLength'),
      ...STRICT,
      evidence: 'unconfirmed',
      effect: "OpenAI's fine-tuned models do not support that in strict mode. For its other models it is unconfirmed.",
    },
    { kind: 'depth', max: 10, ...STRICT },
    { kind: 'property-count', max: 5000, ...STRICT },
    { kind: 'enum-count', max: 1000, ...STRICT },
    { kind: 'schema-characters', max: 120_000, ...STRICT },
    { kind: 'enum-characters', max: 15_000, overValues: 250, ...STRICT },
  ],
}
