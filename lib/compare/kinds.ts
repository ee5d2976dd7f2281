/** Worst first. */
export const IMPACTS = ['breaking', 'risky', 'safe'] as const
export type Impact = (typeof IMPACTS)[number]

/** Every kind of change and its impact. The names are stable, since monitors and CI jobs match on them. */
export const CHANGE_KINDS = {
  'server-name-changed': 'safe',
  'server-version-changed': 'safe',
  'instructions-changed': 'risky',
  'protocol-revision-dropped': 'breaking',
  'protocol-revision-added': 'safe',
  'transport-dropped': 'breaking',
  'transport-added': 'safe',
  'capability-removed': 'breaking',
  'capability-added': 'safe',
  'capability-changed': 'safe',

  'description-changed': 'risky',
  'title-changed': 'risky',
  'metadata-changed': 'safe',

  'tool-removed': 'breaking',
  'tool-added': 'safe',
  'destructive-tool-added': 'risky',
  'tool-no-longer-read-only': 'risky',
  'hint-weakened': 'risky',
  'hint-changed': 'safe',
  'task-support-narrowed': 'breaking',
  'task-support-widened': 'safe',

  'parameter-removed': 'breaking',
  'required-parameter-added': 'breaking',
  'optional-parameter-added': 'safe',
  'parameter-now-required': 'breaking',
  'parameter-now-optional': 'safe',
  'input-narrowed': 'breaking',
  'input-widened': 'safe',
  'input-unclassified': 'risky',
  'default-changed': 'risky',
  'schema-annotation-changed': 'risky',

  'output-schema-removed': 'breaking',
  'output-schema-added': 'safe',
  'output-field-removed': 'breaking',
  'output-field-added': 'safe',
  'output-field-now-optional': 'breaking',
  'output-field-now-required': 'safe',
  'output-widened': 'breaking',
  'output-narrowed': 'safe',
  'output-unclassified': 'risky',

  'prompt-removed': 'breaking',
  'prompt-added': 'safe',
  'resource-removed': 'breaking',
  'resource-added': 'safe',
  'resource-template-removed': 'breaking',
  'resource-template-added': 'safe',
  'mime-type-changed': 'risky',

  'now-paid': 'breaking',
  'now-free': 'safe',
  'price-raised': 'risky',
  'price-lowered': 'safe',
  'pay-to-changed': 'risky',
  'asset-changed': 'risky',
  'payment-terms-changed': 'risky',
  'payment-timeout-changed': 'safe',
  'payment-network-removed': 'breaking',
  'payment-network-added': 'safe',
  'payment-option-removed': 'breaking',
  'payment-option-added': 'safe',
  'payment-option-broken': 'breaking',
  'payee-added': 'risky',
  'x402-version-changed': 'breaking',

  'authorization-server-changed': 'risky',
  'auth-scopes-changed': 'risky',
  'auth-settings-changed': 'risky',
} as const satisfies Record<string, Impact>

export type ChangeKind = keyof typeof CHANGE_KINDS

/** Whether an impact is as bad as `threshold`, or worse. */
export function reachesImpact(impact: Impact | 'none', threshold: Impact): boolean {
  return impact !== 'none' && IMPACTS.indexOf(impact) <= IMPACTS.indexOf(threshold)
}

export function worstImpact(changes: readonly { impact: Impact }[]): Impact | 'none' {
  return IMPACTS.find((impact) => changes.some((change) => change.impact === impact)) ?? 'none'
}
