import { html, raw } from 'hono/html'
import { clip, plural, thousands, visible } from '../../../lib/base/text.ts'
import { NAME, VERSION } from '../../../lib/base/version.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import type { ScanLine } from '../line.ts'
import { headlineOf, type ScanSummary, type SummaryTable, tablesOf } from '../summary.ts'

// `html` escapes every value. No text of a server's or a listing's becomes a link.

type Html = ReturnType<typeof html>

const POLICY = "default-src 'none'; style-src 'self'; script-src 'self'; base-uri 'none'; form-action 'none'"

const label = (text: string): string => visible(clip(text, 200))
const figure = (count: number | null | undefined): string => (typeof count === 'number' ? thousands(count) : '–')
const timeOf = (checkedAt: string): string => `${checkedAt.slice(0, 16).replace('T', ' ')} UTC`

/** A page up to its open `<main>`. HTML needs no closing tags at the end, so more can be appended. */
function pageStart(title: string, root: string): Html {
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title><link rel="stylesheet" href="${root}site.css">
<body><main>
`
}

export function serverPageStart(name: string, file: string): string {
  return `${html`${pageStart(label(name), '../')}<p><a href="../index.html">All servers</a></p>
<h1>${label(name)}</h1>
<p><a href="../badges/${file}.json">The badge file</a> is for shields.io's endpoint badge.</p>
`}`
}

function findingItem({ severity, code, tool, location, message, fix }: Finding): Html {
  return html`<li><b class="${severity}">${severity}</b> <code>${visible(code)}</code> at <code>${label(tool ?? location)}</code>: ${visible(message)}${fix && html`<small>${visible(fix)}</small>`}</li>`
}

export function remoteSection(line: ScanLine): string {
  const { endpoint, state, verdict, toolCount, tokens, latencyMs, checkedAt, findings, omittedFindings } = line
  const facts = [
    toolCount !== null && plural(toolCount, 'tool'),
    tokens && `${tokens.partial ? 'more than' : 'about'} ${plural(tokens.total, 'token')}`,
    latencyMs !== null && `handshake in ${thousands(latencyMs)} ms`,
    timeOf(checkedAt),
  ]
  return `${html`<h2>${label(endpoint) || 'No URL'}</h2>
<p><b>${state}</b> · <b class="${verdict}">${verdict}</b> · ${facts.filter(Boolean).join(' · ')}</p>
${findings.length > 0 && html`<ul>${findings.map(findingItem)}</ul>`}
${omittedFindings && html`<p>Not shown: ${plural(omittedFindings, 'more finding')} with these codes.</p>`}
`}`
}

export function indexRow(
  { name, endpoint, state, verdict, toolCount, tokens, findings }: ScanLine,
  file: string,
): string {
  const codes = [...new Set(findings.map(({ code }) => code))].join(' ')
  return `${html`<tr data-state="${state}" data-codes="${codes}"><td><a href="servers/${file}.html">${label(name)}</a> ${name !== endpoint && html`<small>${label(endpoint)}</small>`} <td>${state} <td class="${verdict}">${verdict} <td>${figure(toolCount)} <td>${figure(tokens?.total)}
`}`
}

function summaryTable({ head, rows }: SummaryTable): Html {
  const body = rows.map((row) => html`<tr>${row.map((cell) => html`<td>${visible(cell)}`)}`)
  return html`<table><thead><tr>${head.map((cell) => html`<th>${cell}`)}<tbody>${body}</table>`
}

/** `rows` come from `indexRow`. */
export function indexPage(summary: ScanSummary, rows: readonly string[], lastCheckedAt: string): string {
  const states = Object.entries(summary.states).filter(([, count]) => count > 0)
  return `${html`${pageStart('MCP server scan', '')}<h1>MCP server scan</h1>
<p>${headlineOf(summary)}${lastCheckedAt && `, as of ${timeOf(lastCheckedAt)}`}. ${NAME} ${VERSION} sent only the handshake and the lists. It called no tool and used no login.</p>
<details><summary>By state, host and finding</summary><div class="summary">${tablesOf(summary).map(summaryTable)}</div></details>
<h2>Remotes</h2>
<form role="search" hidden><label>Search <input type="search" name="q" size="30" placeholder="Name, address or finding code"></label>
<label>State <select name="state"><option value="">any${states.map(([state, count]) => html`<option value="${state}">${state} (${thousands(count)})`)}</select></label></form>
<p id="count" role="status"></p>
<table id="remotes"><thead><tr><th>Server<th>State<th>Verdict<th>Tools<th>Tokens (estimate)<tbody>
${raw(rows.join(''))}</table>
<p><button id="more" type="button" hidden>Show more</button></p>
<script src="search.js"></script>
`}`
}
