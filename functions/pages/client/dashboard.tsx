import { plural, thousands, visible } from '../../../lib/base/text.ts'
import { worstMonitorsFirst } from '../../../lib/monitor/fleet/order.ts'
import type { MonitorView } from '../../../lib/monitor/view.ts'
import type { MonitorList } from '../../schemas/monitor.ts'
import { Card, Empty, Pill, type View } from '../parts/basics.tsx'
import { SelectField } from '../parts/fields.tsx'
import { COUNTED, type Counted, MonitorRow, rangeText } from '../parts/monitor-list.tsx'
import { api, statusOfError, wantsToken } from './api.ts'
import { announce, byId, focusHeading, inputValue, messageOf, onSubmit, whileBusy } from './dom.ts'
import { poll } from './poll.ts'
import { RememberBox } from './remember.tsx'
import { draw } from './slots.ts'
import { ADMIN_SCOPE, forgetToken, keepToken, rememberedMonitors, tokenFor } from './tokens.ts'

const PAGE_LENGTH = 50
const TYPING_MS = 250

/** The filters and the page. They are kept in the address, so that Back and a bookmark lead to the same list. */
const filters = new URLSearchParams(location.search)
/** Counts the loads, so that a slow answer never replaces a later one. */
let loads = 0

function setFilters(changes: Record<string, string | undefined>): Promise<void> {
  for (const [name, value] of Object.entries({ cursor: undefined, ...changes })) {
    if (value) filters.set(name, value)
    else filters.delete(name)
  }
  history.replaceState(null, '', filters.size > 0 ? `?${filters}` : location.pathname)
  return refresh()
}

function Row({ monitor, children }: { monitor: MonitorView; children?: View }): View {
  return (
    <MonitorRow monitor={{ ...monitor, address: monitor.endpoint }}>
      {monitor.tags.map((tag) => (
        <span class="tag">{visible(tag)}</span>
      ))}
      {monitor.webhooks.some(({ problem }) => problem) && <Pill tone="fail">a webhook fails</Pill>}
      {children}
    </MonitorRow>
  )
}

function CountButton({ name, count }: { name: Counted; count: number }): View {
  const [field, value] = name === 'unapproved' ? ['approved', 'false'] : ['health', name]
  const isOn = filters.get(field) === value
  return (
    <button
      type="button"
      class={`count ${count > 0 ? COUNTED[name].tone : 'none'}`}
      data-name={name}
      aria-pressed={isOn ? 'true' : 'false'}
      onClick={() => setFilters({ health: undefined, approved: undefined, [field]: isOn ? undefined : value })}
    >
      <strong>{thousands(count)}</strong> {COUNTED[name].label}
    </button>
  )
}

function PageButton({ label, start }: { label: string; start: number }): View {
  const turn = async (): Promise<void> => {
    await setFilters({ cursor: start > 0 ? String(start) : undefined })
    focusHeading(byId('list'))
  }
  return (
    <button type="button" onClick={turn}>
      {label}
    </button>
  )
}

function Fleet({ list: { monitors, total = 0, nextCursor } }: { list: MonitorList }): View {
  const start = Number(filters.get('cursor')) || 0
  return (
    <>
      <Card title="Worst first" aside={rangeText(start, monitors.length, total)}>
        {monitors.length > 0 ? (
          <ul class="items">
            {monitors.map((monitor) => (
              <Row monitor={monitor} />
            ))}
          </ul>
        ) : filters.size > 0 ? (
          <Empty title="No monitor matches">Try other words, or take a filter off.</Empty>
        ) : (
          <Empty title="No monitors yet">
            <a href="/">Validate a server</a>, and choose to monitor it.
          </Empty>
        )}
      </Card>
      <div class="row">
        {start > 0 && <PageButton label="Previous page" start={start - PAGE_LENGTH} />}
        {nextCursor && <PageButton label="Next page" start={Number(nextCursor)} />}
      </div>
    </>
  )
}

function lock(): void {
  forgetToken(ADMIN_SCOPE)
  location.replace(location.pathname)
}

function showFleet(list: MonitorList, token: string): void {
  const [chosen, tag] = [String(filters), filters.get('tag') ?? undefined]
  const tags = new Map(list.tags?.map(({ tag, monitors }) => [tag, `${visible(tag)} (${thousands(monitors)})`]))
  if (tag && !tags.has(tag)) tags.set(tag, `${visible(tag)} (0)`)
  draw('session', token, () => (
    <>
      <RememberBox id={ADMIN_SCOPE} token={token} />
      <button type="button" class="small" onClick={lock}>
        Lock
      </button>
    </>
  ))
  draw('counts', [list.counts, chosen], () => (
    <div class="counts">
      {(Object.keys(COUNTED) as Counted[]).map((name) => (
        <CountButton name={name} count={list.counts?.[name] ?? 0} />
      ))}
    </div>
  ))
  draw('tag-choice', [...tags, tag], () => (
    <SelectField id="tag" label="Tag" unset="Any" options={[...tags]} value={tag} />
  ))
  draw('list', [list, chosen], () => <Fleet list={list} />)
}

function readFleet(token: string): Promise<MonitorList> {
  const query = new URLSearchParams({ ...Object.fromEntries(filters), order: 'worst', limit: String(PAGE_LENGTH) })
  return api<MonitorList>(`/v1/monitors?${query}`, { token })
}

function ForgetButton({ id, name }: { id: string; name: string }): View {
  const forget = (): void => {
    if (!confirm(`Forget the token of ${name}? Without it, only the admin can open this monitor.`)) return
    forgetToken(id)
    refresh()
  }
  return (
    <button type="button" class="link" onClick={forget}>
      Forget<span class="unseen">{` ${visible(name)}`}</span>
    </button>
  )
}

const LOST: Record<number, string> = { 401: 'Its token no longer works.', 404: 'It has been deleted.' }

interface Remembered {
  id: string
  name: string
  monitor?: MonitorView
  problem?: string
}

function readRemembered(): Promise<Remembered[]> {
  return Promise.all(
    rememberedMonitors().map(({ id, token, name = id }) =>
      api<MonitorView>(`/v1/monitors/${id}`, { token }).then(
        (monitor) => ({ id, name, monitor }),
        (error: unknown) => ({ id, name, problem: LOST[statusOfError(error)] ?? messageOf(error) }),
      ),
    ),
  )
}

function RememberedList({ all }: { all: Remembered[] }): View {
  const monitors = worstMonitorsFirst(
    all.flatMap(({ monitor }) => monitor ?? []),
    ({ status, ...monitor }) => ({ ...monitor, ...status }),
  )
  return (
    <Card title="Remembered in this browser" aside={plural(all.length, 'monitor')}>
      {all.length > 0 ? (
        <ul class="items">
          {monitors.map((monitor) => (
            <Row monitor={monitor}>
              <ForgetButton id={monitor.id} name={monitor.name} />
            </Row>
          ))}
          {all
            .filter(({ problem }) => problem)
            .map(({ id, name, problem }) => (
              <li class="listed">
                <Pill tone="unknown">unknown</Pill>
                <div>
                  <a href={`/m/${id}`}>{visible(name)}</a>
                  <p class="hint">
                    {problem} <ForgetButton id={id} name={name} />
                  </p>
                </div>
              </li>
            ))}
        </ul>
      ) : (
        <Empty title="None yet">
          Choose "Remember in this browser" when you create a monitor, or on its page. The public ones are under{' '}
          <a href="/status">Status</a>.
        </Empty>
      )}
    </Card>
  )
}

async function load(token: string | undefined): Promise<void> {
  const turn = ++loads
  const found = await (token ? readFleet(token) : readRemembered())
  if (turn !== loads) return
  byId('list-error').replaceChildren()
  byId('search-form').hidden = !token
  byId('unlock-form').hidden = Boolean(token)
  if (!Array.isArray(found)) return showFleet(found, token as string)
  for (const id of ['session', 'counts']) draw(id, undefined, () => '')
  draw('list', found, () => <RememberedList all={found} />)
}

async function refresh(): Promise<void> {
  try {
    await load(tokenFor(ADMIN_SCOPE))
  } catch (error) {
    if (!wantsToken(error)) return byId('list-error').replaceChildren(`The list is not up to date. ${messageOf(error)}`)
    forgetToken(ADMIN_SCOPE)
    await refresh()
    byId('unlock-error').textContent = 'The admin token no longer works.'
  }
}

async function unlock(): Promise<void> {
  const token = inputValue('token')
  await load(token).catch((error: unknown) => {
    throw wantsToken(error) ? new Error(`That token was not accepted. ${messageOf(error)}`) : error
  })
  keepToken(ADMIN_SCOPE, { token })
  byId<HTMLFormElement>('unlock-form').reset()
  focusHeading(byId('heading'))
}

async function search(): Promise<void> {
  await setFilters({ q: inputValue('q'), tag: inputValue('tag') })
  announce(byId('list').querySelector('.summary')?.textContent ?? '')
}

let typing: ReturnType<typeof setTimeout> | undefined
byId<HTMLInputElement>('q').value = filters.get('q') ?? ''
byId('search-form').addEventListener('input', () => {
  clearTimeout(typing)
  typing = setTimeout(search, TYPING_MS)
})
onSubmit(byId('search-form'), search)
onSubmit(byId('unlock-form'), (button) => whileBusy(button, byId('unlock-error'), unlock))
poll(refresh)
refresh()
