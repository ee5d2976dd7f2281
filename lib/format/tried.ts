import { listSome, plural, quote } from '../base/text.ts'
import { seemsPaid } from '../model/advertised-price.ts'
import { offersByTool, type Report } from '../model/report.ts'
import { MODERN } from '../model/revisions.ts'

// What a report says about the tools that were and were not called, as plain text that may hold a server's words.

const MAX_NAMED = 5
const MAX_NAME_LENGTH = 128

/** Whether a call gave a result or a payment request. Without one, nothing shows that the server works. */
export function sawToolWork({ coverage }: Pick<Report, 'coverage'>): boolean {
  return coverage.probed.length > coverage.inconclusive.length
}

/** Counts the tools which were tried. Those of a server of both eras are tried in one, so it names that. */
export function toolsTried({ coverage, entries, protocol }: Pick<Report, 'coverage' | 'entries' | 'protocol'>): string {
  const [listed, tried, failed] = [entries.tools.length, coverage.probed.length, coverage.inconclusive.length]
  if (listed === 0)
    return `${coverage.complete.tools ? 'It lists no tools' : 'Its tools could not be read'}, so none was tried.`
  const count = `We tried ${tried} of ${plural(listed, 'tool')}`
  const failures = failed === tried ? 'none gave a result' : `${failed} gave no result`
  const era = tried > 0 && protocol.era === 'dual' ? ` Results were checked in protocol ${MODERN} only.` : ''
  return `${failed === 0 ? count : `${count}, and ${failures}`}.${era}`
}

/** Whether anything suggests that the server charges. If nothing does, its report says nothing of prices. */
export function mayCharge(report: Report): boolean {
  const { entries, coverage, findings } = report
  return (
    offersByTool(report).size > 0 ||
    coverage.skipped.some(({ priced }) => priced) ||
    findings.some(({ code }) => code === 'PRB-010') ||
    entries.tools.some(seemsPaid)
  )
}

/** A name that a shell would read as more than text is left for the user to fill in. */
function asFlag(name: string): string {
  return `--probe-tool ${/^\w[\w./:-]*$/.test(name) && name.length <= MAX_NAME_LENGTH ? name : 'NAME'}`
}

/** Names the skipped tools that seem paid, with the flags that call them. */
export function unseenPrices({ coverage }: Report): string | undefined {
  const names = coverage.skipped.filter(({ priced }) => priced).map(({ name }) => name)
  if (names.length === 0) return undefined
  const [seems, it] = names.length === 1 ? ['seems paid but was', 'it is'] : ['seem paid but were', 'they are']
  const quoted = listSome(
    names.map((name) => quote(name, MAX_NAME_LENGTH)),
    MAX_NAMED,
  )
  const flags = [...new Set(names.slice(0, MAX_NAMED).map(asFlag))].join(' ')
  return `${quoted} ${seems} not called, so no payment request was checked. If ${it} safe to call, add ${flags} (probeTools).`
}
