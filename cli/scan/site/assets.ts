// The site opens from a disk as well as from any static host, so its style and its script are plain files beside it.

export const STYLE = `:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; background: Canvas; color: CanvasText }
body { max-width: 72rem; margin: 0 auto; padding: 1rem; overflow-wrap: anywhere }
a { color: light-dark(#0b57d0, #8ab4f8) }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .75rem .3rem 0; border-bottom: 1px solid #8885; text-align: left; vertical-align: top }
th, #remotes td + td, .summary td:not(:first-child) { overflow-wrap: normal }
small { display: block }
form { display: flex; flex-wrap: wrap; gap: .5rem 1rem }
input, select, button { font: inherit; padding: .2rem .5rem; max-width: 100%; box-sizing: border-box }
li { margin-bottom: .5rem }
[hidden] { display: none }
.summary { display: flex; flex-wrap: wrap; gap: 1.5rem 3rem; align-items: start }
.summary table { width: auto; flex: 1 1 20rem }
.pass { color: light-dark(#146c2e, #6dd58c) }
.warn, .warning { color: light-dark(#7a5900, #f2c94c) }
.fail, .error { color: light-dark(#b3261e, #ffa198) }
@media (scripting: enabled) { form[hidden] ~ #remotes { display: none } }
@media (max-width: 40rem) {
  body { font-size: .875rem }
  #remotes tr > :nth-child(n + 4) { display: none }
  .summary table:nth-child(3) tr { display: grid; grid-template-columns: 1fr 5rem 4.5rem }
  .summary table:nth-child(3) tr > :not(:last-child) { border: 0; padding-bottom: 0 }
  .summary table:nth-child(3) tr > :last-child { grid-column: 1 / -1 }
}
`

/**
 * Only a page of rows is laid out at a time, since a whole registry would take seconds for each key.
 * The style hides the table until this has run.
 */
export const SEARCH_SCRIPT = `const PAGE = 200
const form = document.querySelector('form')
const table = document.querySelector('#remotes')
const more = document.querySelector('#more')
const body = table.tBodies[0]
const rows = Array.from(body.rows, (row) => ({ row, words: (row.textContent + ' ' + row.dataset.codes).toLowerCase() }))
let limit = PAGE

function show() {
  const wanted = form.elements.q.value.toLowerCase().split(/\\s+/)
  const state = form.elements.state.value
  const found = rows.filter(
    ({ row, words }) => (!state || row.dataset.state === state) && wanted.every((word) => words.includes(word)),
  )
  body.replaceChildren(...found.slice(0, limit).map(({ row }) => row))
  more.hidden = found.length <= limit
  document.querySelector('#count').textContent =
    found.length.toLocaleString('en') + ' of ' + rows.length.toLocaleString('en') + ' match.'
}

form.addEventListener('submit', (event) => event.preventDefault())
form.addEventListener('input', () => {
  limit = PAGE
  show()
})
more.addEventListener('click', () => {
  limit += PAGE
  show()
})
form.elements.q.value ||= new URLSearchParams(location.search).get('q') ?? ''
// After Back, the browser fills in the form again without an input event.
addEventListener('pageshow', show)
form.hidden = false
show()
`
