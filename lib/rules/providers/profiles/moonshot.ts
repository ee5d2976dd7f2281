import type { Profile } from '../profile.ts'
import { from, observedIn, words } from './grounds.ts'

const VALIDATOR = from('documented', 'https://github.com/MoonshotAI/walle/blob/d2dbe4a/docs/validation-principles.md')

/** The API of the Kimi models, which reads schemas as "Moonshot Flavored JSON Schema". */
export const MOONSHOT: Profile = {
  id: 'moonshot',
  name: 'Moonshot (Kimi)',
  constraints: [
    { kind: 'name-pattern', pattern: '^[a-zA-Z_][a-zA-Z0-9_-]*$', ...observedIn('MoonshotAI/kimi-cli/issues/2531') },
    { kind: 'typed-properties', ...observedIn('MoonshotAI/kimi-cli/issues/1595') },
    { kind: 'lone-any-of', ...observedIn('MoonshotAI/kimi-code/issues/2661') },
    { kind: 'no-tuples', ...VALIDATOR },
    { kind: 'refs', allow: 'under-defs', ...VALIDATOR },
    {
      kind: 'ref-siblings',
      keywords: words('description title default'),
      ...observedIn('router-for-me/CLIProxyAPI/issues/5316'),
      severity: 'warning',
      effect: 'Moonshot (Kimi) has refused "type" there, though its newest validator merges such keywords.',
    },
    { kind: 'no-recursion', requiredOnly: true, ...VALIDATOR },
    { kind: 'property-count', max: 3000, ...VALIDATOR },
  ],
}
