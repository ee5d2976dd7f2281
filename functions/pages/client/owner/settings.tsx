import { MASK } from '../../../../lib/base/mask.ts'
import type { PlainSettings } from '../../../../lib/monitor/settings.ts'
import type { View } from '../../parts/basics.tsx'
import { LinesField, SelectField, TextField, Toggle } from '../../parts/fields.tsx'
import { LABELS } from '../../wording.ts'
import { linesOf, numberOrText } from '../field-values.ts'
import { ActionForm, textIn } from './actions.tsx'
import { edit, type OwnedMonitor, type Owner, type SettingChoices } from './owner.ts'

/** `paused` has a button of its own. */
type Name = Exclude<keyof PlainSettings, 'paused'> | 'endpoint'
type Field = { kind: 'text' | 'number' | 'lines' | 'rules' | 'probe' | 'targets' | 'switch'; hint?: string }

const FIELDS: Record<Name, Field> = {
  name: { kind: 'text', hint: "Without one, the endpoint's host." },
  endpoint: { kind: 'text', hint: 'Credentials do not follow it to another origin.' },
  intervalSeconds: { kind: 'number' },
  fullIntervalSeconds: { kind: 'number' },
  failureThreshold: { kind: 'number' },
  timeout: { kind: 'number', hint: 'Empty for the default.' },
  slowMs: { kind: 'number', hint: 'A slower handshake makes the monitor degraded. Empty for no limit.' },
  key: { kind: 'text', hint: 'A stable name, by which a sync file finds this monitor.' },
  tags: { kind: 'lines', hint: 'One on each line. They are never public.' },
  ignore: { kind: 'rules', hint: 'On each line a kind of change, then optionally a tool: description-changed search' },
  probe: { kind: 'probe', hint: 'They are called without payment, to find prices. "all" needs the admin token.' },
  probeTools: { kind: 'lines', hint: 'One on each line, even if it may change things. Needs the admin token.' },
  targets: { kind: 'targets' },
  public: { kind: 'switch' },
  approval: { kind: 'switch' },
  watchResources: { kind: 'switch' },
}

const NAMES = Object.keys(FIELDS) as Name[]

export function settingsOf(monitor: OwnedMonitor): unknown[] {
  return NAMES.map((name) => monitor[name])
}

/** A setting as its field holds it. */
function textOf(name: Name, monitor: OwnedMonitor): string {
  if (name === 'ignore') return monitor.ignore.map(({ kind, subject = '' }) => `${kind} ${subject}`.trim()).join('\n')
  const value = monitor[name]
  return Array.isArray(value) ? value.join('\n') : String(value ?? '')
}

function valueIn(values: FormData, name: Name): unknown {
  const text = textIn(values, name)
  switch (FIELDS[name].kind) {
    case 'switch':
      return values.has(name)
    case 'targets':
      return values.getAll(name)
    case 'lines':
      return linesOf(text)
    case 'rules':
      return linesOf(text).map((line) => {
        const [, kind, subject] = /^(\S+)\s*(.+)?/.exec(line) ?? []
        return { kind, subject }
      })
    case 'number':
      return numberOrText(text) ?? null
    default:
      return text || null
  }
}

function Targets({ chosen, choices }: { chosen: string[]; choices: SettingChoices }): View {
  return (
    <fieldset class="field">
      <legend>{LABELS.targets}</legend>
      <div class="chips">
        {[...new Set([...chosen, ...choices.targets])].map((target) => (
          <label class="chip">
            <input type="checkbox" name="targets" value={target} checked={chosen.includes(target)} />
            {target}
          </label>
        ))}
      </div>
    </fieldset>
  )
}

function Setting({ name, owner: { monitor, choices } }: { name: Name; owner: Owner }): View {
  const { kind, hint } = FIELDS[name]
  const field = { id: `setting-${name}`, name, label: LABELS[name], hint, value: textOf(name, monitor) }
  if (kind === 'switch') return <Toggle name={name} label={field.label} checked={monitor[name] === true} />
  if (kind === 'targets') return <Targets chosen={monitor.targets} choices={choices} />
  if (kind === 'probe') return <SelectField {...field} unset="The default" options={choices.probes} />
  if (kind === 'lines' || kind === 'rules') return <LinesField {...field} />
  return <TextField {...field} inputmode={kind === 'number' ? 'numeric' : undefined} />
}

/** Only what was changed is sent, so that someone else's edit of another setting stays. */
async function save(owner: Owner, values: FormData): Promise<string> {
  const typed = NAMES.map((name) => [name, valueIn(values, name)] as const)
  const changes = typed.filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(owner.monitor[name]))
  if (changes.some(([name, value]) => name === 'endpoint' && String(value).includes(MASK))) {
    throw new Error(`${LABELS.endpoint}: ${MASK} hides a credential. Type the whole URL.`)
  }
  const { changed } = await edit(owner, Object.fromEntries(changes))
  return changed.length > 0 ? 'The settings are saved.' : 'Nothing was changed.'
}

export function SettingsCard({ owner }: { owner: Owner }): View {
  const isWide = (name: Name): boolean => ['switch', 'targets'].includes(FIELDS[name].kind)
  const fields = (wide: boolean): View[] =>
    NAMES.filter((name) => isWide(name) === wide).map((name) => <Setting name={name} owner={owner} />)
  return (
    <ActionForm label="Save settings" save={(values) => save(owner, values)}>
      <div class="pairs">{fields(false)}</div>
      {fields(true)}
      <details class="more">
        <summary>The kinds of change</summary>
        <p class="hint mono">{owner.choices.kinds.join(', ')}</p>
      </details>
    </ActionForm>
  )
}
