// The engine's advice names a flag and an API option, and reports are stored that way. A page says it with its own fields.

/** Whose controls the reader has: a form (`/` or `/check`), a monitor's page, or the command that wrote a file. */
export type Front = 'form' | 'monitor' | 'command'

/** The labels of the fields that advice names. */
export const OPTION_LABELS = {
  headers: 'Headers',
  timeout: 'Timeout in milliseconds',
  concurrency: 'Requests at once',
  maxTokens: 'Token budget',
  malformed: 'Also send broken bodies',
  probe: 'Tools to call',
  probeTools: 'Also call these tools',
} as const

export const MORE_OPTIONS = 'More options'

type Advice = [said: RegExp, onForm: string, onMonitor?: string]

/** An option that both fronts have, with the words that lead up to its field. */
function inBoth(said: RegExp, lead: string, option: keyof typeof OPTION_LABELS): Advice {
  const field = `${lead} "${OPTION_LABELS[option]}"`
  return [said, `${field}, under "${MORE_OPTIONS}"`, `${field}, in the monitor's settings`]
}

const inForm = (option: keyof typeof OPTION_LABELS): string => `"${OPTION_LABELS[option]}", under "${MORE_OPTIONS}"`
const ACCOUNT = `under "OAuth account" on the monitor's page`

const ADVICE: Advice[] = [
  inBoth(/name it with --probe-tool \(probeTools\)/, 'name it in', 'probeTools'),
  inBoth(/name it in probeTools \(--probe-tool\) for both snapshots/, 'name it both times in', 'probeTools'),
  inBoth(/given with --probe-tool \(probeTools\)/, 'given in', 'probeTools'),
  inBoth(/(?<=it is safe to call, )add (?:--probe-tool \S+ )+\(probeTools\)/, 'name it in', 'probeTools'),
  inBoth(/(?<=they are safe to call, )add (?:--probe-tool \S+ )+\(probeTools\)/, 'name them in', 'probeTools'),
  inBoth(/name it in probeTools/, 'name it in', 'probeTools'),
  inBoth(/raise the timeout/, 'raise', 'timeout'),
  inBoth(/with a longer timeout/, 'with a higher', 'timeout'),
  [/, or with a lower concurrency/, `, or lower ${inForm('concurrency')}`, ', or check less often'],
  [/raise --max-tokens \(maxTokens\)/, `raise ${inForm('maxTokens')}`],
  [
    /Ask for it with --malformed \(malformed: true\) or the full suite\./,
    `To send it, choose ${inForm('malformed')}.`,
    'A monitor never sends it.',
  ],
  [
    /If it needs credentials, give them\./,
    `If it needs credentials, give them in "${OPTION_LABELS.headers}".`,
    'If it needs credentials, give them under "Credentials".',
  ],
  [
    /: --header 'Authorization: Bearer TOKEN' \(headers\)\. For OAuth, run mcp-lookout login URL, or give --client-id \(oauth\)/,
    ` in "${OPTION_LABELS.headers}", such as \`Authorization: Bearer TOKEN\`. For OAuth, monitor the server, and log in ${ACCOUNT}`,
    ' under "Credentials", such as `Authorization: Bearer TOKEN`. For OAuth, log in under "OAuth account"',
  ],
  [
    /give a client of the new issuer, with --issuer \(oauth\.issuer\)/,
    `disconnect the account ${ACCOUNT}, and connect one of the new issuer`,
  ],
  [/with --client-id \(clientId\)/, 'in "Client ID"'],
  [
    /set the monitor's oauth again, with a valid secret, and with issuer if that has moved/,
    `connect the client again ${ACCOUNT}, with a valid secret. If its issuer has moved, disconnect it first`,
  ],
  [/run "mcp-lookout login --monitor [^"]*", or set the monitor's oauth again/, `log in again ${ACCOUNT}`],
  [/name its type with --type, or `type` in a call/, 'choose its "Type"'],
  [
    /Lint the whole list with `mcp-lookout validate URL` or `mcp-lookout inspect -- COMMAND`, which read every page/,
    'To check the whole list, give the server\'s URL on the "Live server" page, which reads every page',
  ],
  [
    /pin a report: mcp-lookout validate URL --format json --out FILE/,
    'compare two reports, each saved with "Download JSON"',
  ],
  [/\(from validate --format json\)/, '(from "Download JSON")'],
  [/with "validate --format json"/, 'with "Download JSON"'],
  [/run "mcp-lookout check CONFIG --lock FILE"/, 'run the command "check" in its project'],
]

// A quotation is matched first, and left alone, since it holds someone else's words.
const ANY_ADVICE = new RegExp(`"(?:[^"\\\\]|\\\\.)*"|${ADVICE.map(([{ source }]) => `(${source})`).join('|')}`, 'g')

/** A message, a fix or a hint, with its advice in terms of the front that shows it. */
export function adviceFor(front: Front, text: string): string {
  if (front === 'command') return text
  return text.replace(ANY_ADVICE, (said, ...groups: (string | undefined)[]) => {
    const [, onForm = said, onMonitor = onForm] = ADVICE.find((_, index) => groups[index] !== undefined) ?? []
    return front === 'monitor' ? onMonitor : onForm
  })
}
