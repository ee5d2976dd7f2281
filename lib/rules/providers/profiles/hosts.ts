import type { Grounds, Profile } from '../profile.ts'
import { CLAUDE_CODE_DOCS, CLAUDE_PARAMETER_NAME, COMBINATORS } from './anthropic.ts'
import { from, observedIn, words } from './grounds.ts'

const VSCODE_DOCS = from('quoted', 'https://code.visualstudio.com/docs/copilot/agents/agent-tools')
const VSCODE_NAMES = observedIn('microsoft/vscode/issues/243602')
const NORMALIZER = from(
  'source-code',
  'https://github.com/microsoft/vscode-copilot-chat/blob/1700547/src/extension/tools/common/toolSchemaNormalizer.ts',
)

export const VSCODE: Profile = {
  id: 'vscode',
  name: 'VS Code',
  constraints: [
    { kind: 'name-length', max: 64, ...VSCODE_NAMES, effect: 'VS Code cannot offer the tool under that name.' },
    {
      kind: 'prefixed-name-length',
      max: 64,
      overhead: 'mcp__'.length,
      assumedPrefix: 18,
      maxPrefix: 18,
      ...VSCODE_NAMES,
      severity: 'warning',
      effect: 'VS Code adds such a prefix, and may cut the name or leave the tool out.',
    },
    {
      kind: 'tool-count',
      max: 128,
      ...VSCODE_DOCS,
      effect: 'VS Code refuses the request, unless virtual tools are on or the model has tool search.',
    },
    { kind: 'array-items', plainOnly: true, ...NORMALIZER },
    { kind: 'dialect', dialect: 'draft-07', ...NORMALIZER },
    {
      kind: 'root-keywords',
      keywords: [...COMBINATORS, ...words('not if then else')],
      ...NORMALIZER,
      severity: 'warning',
      effect: 'VS Code removes it, so the model never sees what it says.',
    },
    { kind: 'no-tuples', ...NORMALIZER, severity: 'info', effect: 'VS Code rewrites it for some models.' },
  ],
}

const CURSOR_NAMES: Grounds = {
  ...observedIn('ComposioHQ/composio/issues/2788'),
  effect: "Cursor counts the server's name too, and may filter the tool out.",
}

export const CURSOR: Profile = {
  id: 'cursor',
  name: 'Cursor',
  constraints: [
    { kind: 'name-length', max: 60, ...CURSOR_NAMES },
    { kind: 'prefixed-name-length', max: 60, overhead: 1, assumedPrefix: 2, ...CURSOR_NAMES, severity: 'warning' },
    { kind: 'prefixed-name-length', max: 60, overhead: 1, assumedPrefix: 12, ...CURSOR_NAMES, severity: 'info' },
    {
      kind: 'tool-count',
      max: 40,
      evidence: 'unconfirmed',
      source: 'https://github.com/Snowflake-Labs/mcp/issues/77',
      severity: 'info',
      effect: 'Users have reported limits of 40 and later 80 in Cursor. The current one is unconfirmed.',
    },
  ],
}

const LEFT_OUT: Grounds = { ...CLAUDE_CODE_DOCS, effect: 'Claude Code leaves the tool out.' }
const CLAUDE_CODE_PREFIX = 'mcp____'.length

export const CLAUDE_CODE: Profile = {
  id: 'claude-code',
  name: 'Claude Code',
  constraints: [
    { kind: 'name-length', max: 128, ...LEFT_OUT },
    {
      kind: 'prefixed-name-length',
      max: 128,
      overhead: CLAUDE_CODE_PREFIX,
      assumedPrefix: CLAUDE_CODE_PREFIX + 1,
      ...LEFT_OUT,
      severity: 'warning',
    },
    { kind: 'property-names', pattern: CLAUDE_PARAMETER_NAME, ...LEFT_OUT },
    { kind: 'dialect', dialect: '2020-12', unlessDeclared: true, ...LEFT_OUT },
    {
      kind: 'description-length',
      max: 2048,
      ...CLAUDE_CODE_DOCS,
      severity: 'warning',
      effect: 'Claude Code cuts off the rest.',
    },
    {
      kind: 'root-keywords',
      keywords: COMBINATORS,
      ...CLAUDE_CODE_DOCS,
      severity: 'info',
      effect: 'Claude Code flattens the branches into one object.',
    },
  ],
}
