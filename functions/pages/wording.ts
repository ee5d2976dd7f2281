// The API names fields and headers. A page names what its reader sees.

import { thousands } from '../../lib/base/text.ts'
import type { Finding } from '../../lib/model/finding.ts'
import { adviceFor, OPTION_LABELS } from './advice.ts'

/** The label of each field of a request. */
export const LABELS = {
  ...OPTION_LABELS,
  endpoint: 'Endpoint',
  name: 'Name',
  key: 'Key',
  tags: 'Tags',
  intervalSeconds: 'Seconds between checks',
  fullIntervalSeconds: 'Seconds between full checks',
  failureThreshold: 'Failed checks that make an outage',
  slowMs: 'Slow above, in milliseconds',
  targets: 'Targets',
  ignore: 'Changes to ignore',
  public: 'Public status page',
  approval: 'Changes need approval',
  watchResources: 'Report changes to the list of resources',
  webhooks: 'Webhooks',
  url: 'Webhook URL',
  format: 'Format',
  minImpact: 'Changes to send',
  kinds: 'Kinds that are always sent',
  routingKey: 'PagerDuty integration key',
  clientId: 'Client ID',
  clientSecret: 'Client secret',
  scope: 'Scope',
  q: 'Search',
} as const

type Rewording = [pattern: RegExp, say: (...groups: string[]) => string]

const REWORDINGS: Rewording[] = [
  [/^Too big: expected string to have <=?(\d+).*/, (most) => `Use at most ${thousands(Number(most))} characters.`],
  [/^Too big: expected array to have <=?(\d+).*/, (most) => `Give at most ${thousands(Number(most))}.`],
  [/^Too big: expected \w+ to be <=?(\d+).*/, (most) => `Give a number up to ${thousands(Number(most))}.`],
  [/^Too small: expected (?:string|array).*/, () => 'This cannot be empty.'],
  [/^Too small: expected \w+ to be >=?(\d+).*/, (least) => `Give a number from ${thousands(Number(least))} up.`],
  [/^Invalid input: expected (?:int|number).*/, () => 'Give a whole number.'],
  [/^Invalid input: expected .*/, () => 'This cannot be empty.'],
  [/^Invalid option: .*/, () => 'This is not one of the choices.'],
  [/ Send it as "Authorization: Bearer TOKEN"\./, () => ''],
  [
    /^This Idempotency-Key created .*/,
    () => 'Your earlier try made a monitor whose token can no longer be shown. Try again to make a new one.',
  ],
  [/ \(MIN_INTERVAL_SECONDS\)/, () => ''],
  [/^probe "all" and probeTools .*/, () => 'Calling tools that may change things needs the admin token.'],
]

/** An answer of the API. Those that give advice are about a monitor. */
export function inPageWords(text: string): string {
  const advised = adviceFor('monitor', text)
  return REWORDINGS.reduce((said, [pattern, say]) => said.replace(pattern, (_, ...groups) => say(...groups)), advised)
}

/** The label of the innermost field of a location such as `webhooks[0].url`, with the entry of a typed list. */
function labelOf(location: string): string | undefined {
  // What follows `headers` is the user's own name for a header.
  const fields = location.replace(/(?<=\bheaders)\W.*/, '').split('.')
  const [, field = '', index] =
    fields.map((part) => /^(\w+)(?:\[(\d+)\])?/.exec(part) ?? []).findLast(([, name = '']) => name in LABELS) ?? []
  const label = LABELS[field as keyof typeof LABELS]
  return index && field !== 'webhooks' ? `${label}, entry ${Number(index) + 1}` : label
}

/** What a page says of a refusal. `problem` is undefined if the answer was not JSON. */
export function explainProblem(status: number, problem?: { detail?: string; findings?: Finding[] }): string {
  const mistakes = problem?.findings?.map(({ location, message }) =>
    [labelOf(location), inPageWords(message)].filter(Boolean).join(': '),
  )
  const unreadable = `This instance answered HTTP ${status}, with nothing that we can read. Try again.`
  return mistakes?.join('\n') || inPageWords(problem?.detail ?? '') || unreadable
}
