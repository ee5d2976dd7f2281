import { plural } from '../../lib/base/text.ts'
import { HOSTS } from '../../lib/rules/client-config/hosts.ts'
import { BUILT_IN_PROFILES } from '../../lib/rules/providers/index.ts'
import type { Profile } from '../../lib/rules/providers/profile.ts'
import type { TokenKind } from '../access.ts'
import { type Instance, TOKEN_VARIABLES } from '../examples/curl.ts'
import { Card, Paragraph, Snippet, type View } from './parts/basics.tsx'
import { RULES_PATH } from './rule-path.ts'

// What the API reference says before its routes: the tokens and the targets.

export const TOKEN_GUIDE: Record<TokenKind, { name: string; about: string }> = {
  api: {
    name: 'API token',
    about: "The operator's `API_TOKEN`, for the routes that check a server or a text once.",
  },
  admin: {
    name: 'admin token',
    about:
      "The operator's `ADMIN_TOKEN`, for listing monitors, backups and metrics, and for creating a monitor unless registration is open. It also works in place of any other token. `npm start` prints it, or the file that holds it.",
  },
  monitor: {
    name: "monitor's token",
    about: 'The `token` that `POST /v1/monitors` gives, once. It reads and changes that monitor alone.',
  },
  receipt: {
    name: "report's receipt",
    about: 'The header `report-receipt` of a report. It stops the sharing of that report.',
  },
}

const KINDS = Object.keys(TOKEN_GUIDE) as TokenKind[]

/** The token that a shell variable of the examples holds, in words. */
export function tokenInVariable(variable: string): string {
  return KINDS.flatMap((kind) => (TOKEN_VARIABLES[kind] === variable ? `the ${TOKEN_GUIDE[kind].name}` : [])).join()
}

export function TokensCard({ instance }: { instance: Instance }): View {
  const here = instance.hasApiToken
    ? 'This instance needs it. The examples check its own `/mcp` without that token, so their reports say that it wants credentials.'
    : 'This instance has none, so they are open.'
  return (
    <Card id="tokens" title="Tokens">
      <div class="inset stack">
        <Paragraph text="Send a token in the `Authorization` header, never in the URL. Each route below is marked with the token that it takes. A missing or wrong token gives 401." />
        <Snippet label="The header" text="Authorization: Bearer TOKEN" />
        <ul class="fields">
          {KINDS.map((kind) => (
            <li>
              <strong>{`The ${TOKEN_GUIDE[kind].name}`}</strong>
              <Paragraph
                text={kind === 'api' ? `${TOKEN_GUIDE.api.about} ${here}` : TOKEN_GUIDE[kind].about}
                tone="muted"
              />
            </li>
          ))}
        </ul>
      </div>
    </Card>
  )
}

function Target({ profile: { id, name, constraints } }: { profile: Profile }): View {
  const strict = constraints.filter(({ mode }) => mode === 'strict').length
  const more = strict > 0 ? `, and ${strict} more in strict mode` : ''
  return (
    <li class="row">
      <strong class="mono">{id}</strong>
      <span>{name}</span>
      <span class="hint">{plural(constraints.length - strict, 'constraint') + more}</span>
    </li>
  )
}

export function TargetsCard(): View {
  return (
    <Card id="targets" title="Targets" aside={<a href={`${RULES_PATH}?family=provider`}>Their rules</a>}>
      <div class="inset stack">
        <Paragraph text="A tool can be legal MCP and still be refused by a model provider or a host. Name those that it must work with in `targets`." />
        <ul class="fields">
          {BUILT_IN_PROFILES.map((profile) => (
            <Target profile={profile} />
          ))}
        </ul>
        <Paragraph
          text={`A client config is judged for a \`host\` instead: ${HOSTS.map((host) => `\`${host}\``).join(', ')}.`}
        />
      </div>
    </Card>
  )
}
