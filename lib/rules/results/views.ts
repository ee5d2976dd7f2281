import { fromBase64 } from '../../base/bytes.ts'
import type { Path } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject, stringOrNull, stringsOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { isViewType, VIEW_TYPE } from '../../model/mcp-apps.ts'
import type { Sample } from '../../model/sample.ts'
import * as s from '../../model/shape/shapes.ts'
import { visit, type Wording } from '../../model/shape/walk.ts'
import { pathLabel } from '../message/wording.ts'
import { type ResultFault, VIEW } from './rules.ts'

const origins = s.arrayOf(
  s.limited(s.string, 'an origin, such as "https://api.example.com"', (text: string) => /^[^\s;,'"]+$/.test(text)),
)

const VIEW_META = s.object(
  {},
  {
    csp: s.object(
      {},
      { connectDomains: origins, resourceDomains: origins, frameDomains: origins, baseUriDomains: origins },
    ),
    permissions: s.object(
      {},
      { camera: s.anyObject, microphone: s.anyObject, geolocation: s.anyObject, clipboardWrite: s.anyObject },
    ),
    domain: s.string,
    prefersBorder: s.boolean,
  },
)

const WORDING: Wording = {
  *mismatch({ kind, value, shape }, { path }) {
    const found = kind === 'type' ? `${describeType(value)}, not` : 'not'
    yield {
      rule: VIEW.meta,
      path,
      message: `${pathLabel(path)} is ${found} ${shape.expected}, so hosts may ignore it.`,
    }
  },
  *absent({ key, written = key }, { path }) {
    const message = `${pathLabel([...path, written])} is misspelled, so hosts do not read it.`
    yield { rule: VIEW.meta, path, message, fix: `Rename it to ${quote(key)}.` }
  },
}

const LOADING_TAG = /<!--|<(script|link)\b([^<>]{0,2000})>/gi

/** The hosts of the scripts and style sheets that a document loads. Comments and inline scripts are passed over. */
function* loadedHosts(html: string): Iterable<string> {
  const text = html.toLowerCase()
  const tags = new RegExp(LOADING_TAG)
  for (let match = tags.exec(text); match; match = tags.exec(text)) {
    const [, tag, attributes = ''] = match
    const host = /\s(?:src|href)=["']?(?:https?:)?\/\/([\w.-]+)/.exec(attributes)?.[1]
    if (host && (tag === 'script' || /\srel=["']?stylesheet/.test(attributes))) yield host
    if (tag === 'link') continue
    const end = text.indexOf(tag ? '</script' : '-->', tags.lastIndex)
    if (end === -1) return
    tags.lastIndex = end
  }
}

const MAX_DOMAINS = 1000

function isBlocked(html: string, domains: string[]): boolean {
  if (domains.length > MAX_DOMAINS) return false
  const allowed = domains.map((domain) => domain.toLowerCase().replace(/^\w+:(?:\/\/)?|[:/].*/gs, '') || '*')
  const allows = (host: string): boolean =>
    allowed.some((one) => (one.startsWith('*') ? host.endsWith(one.slice(1)) : host === one))
  return ![...new Set(loadedHosts(html))].slice(0, MAX_DOMAINS).every(allows)
}

function htmlOf({ text, blob }: JsonObject): string | undefined {
  const bytes = typeof blob === 'string' ? fromBase64(blob) : undefined
  return stringOrNull(text) ?? (bytes && new TextDecoder().decode(bytes))
}

/** Holds what `resources/read` gave for a view against the MCP Apps extension. */
export function* viewFaults({ contents }: JsonObject, { name, listed }: Sample): Iterable<ResultFault> {
  if (!Array.isArray(contents)) return
  if (contents.length === 0)
    return yield { rule: VIEW.missing, message: '`contents` is empty, so hosts have nothing to show.' }
  const index = Math.max(
    0,
    contents.findIndex((entry) => dig(entry, 'uri') === name),
  )
  const view: unknown = contents[index]
  if (!isObject(view)) return
  const at = (...keys: Path): string => pathLabel(['contents', index, ...keys])
  if (view.uri !== name)
    yield {
      rule: VIEW.content,
      message: `${at('uri')} is not the URI that was asked for, so hosts may not find the view.`,
    }
  if (view.mimeType !== VIEW_TYPE) {
    const isNear = isViewType(view.mimeType)
    const outcome = isNear ? `not exactly "${VIEW_TYPE}", so some hosts` : `not "${VIEW_TYPE}", so hosts`
    const message = `${at('mimeType')} is ${outcome} do not show the view.`
    yield { rule: VIEW.type, message, ...(isNear && { severity: 'warning' }) }
  }
  const own = dig(view, '_meta', 'ui')
  if (own !== undefined)
    yield* visit(VIEW_META, own, { path: ['contents', index, '_meta', 'ui'], wording: WORDING, revision: '' })
  const html = htmlOf(view)
  if (html === undefined) return
  if (!/<[a-z!]/i.test(html)) yield { rule: VIEW.content, message: `${at()} holds no HTML, so hosts show no app.` }
  const domains = [own, dig(listed, '_meta', 'ui')].flatMap((ui) => stringsOf(dig(ui, 'csp', 'resourceDomains')))
  if (isBlocked(html, domains)) {
    const message = `${at()} loads a script or a style sheet from an origin that \`_meta.ui.csp.resourceDomains\` does not list, so hosts block it.`
    yield { rule: VIEW.blocked, message }
  }
}
