import { hash } from 'node:crypto'
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withoutPathKeys } from '../../../lib/base/path-keys.ts'
import type { Verdict } from '../../../lib/model/finding.ts'
import { type Badge, stateBadge } from '../../../lib/monitor/badge.ts'
import { readScanFile, writing } from '../file.ts'
import type { ScanLine } from '../line.ts'
import type { ScanSummary } from '../summary.ts'
import { SEARCH_SCRIPT, STYLE } from './assets.ts'
import { indexPage, indexRow, remoteSection, serverPageStart } from './pages.ts'

const SUBFOLDERS = ['servers', 'badges']
const OUR_FILE = /^([a-z\d-]*-[\da-f]{12})\.(?:html|json)$/

/** A server's badge shows its worst remote. One that was skipped says nothing about the server. */
const BADNESS: Record<Verdict, number> = { pass: 1, unknown: 2, warn: 3, fail: 4 }

/**
 * A name that is safe on every file system, and the same in every scan: letters, digits and hyphens, and a digest that
 * keeps two servers apart.
 */
function fileNameOf(shownName: string, name: string): string {
  const words = shownName
    .toLowerCase()
    .replace(/^https?:/, '')
    .match(/[a-z\d]+/g) ?? ['server']
  return `${words.join('-').slice(0, 80)}-${hash('sha256', name).slice(0, 12)}`
}

function badgeOf({ state, verdict, toolCount }: ScanLine): Badge {
  if (state !== 'skipped') return stateBadge(state, verdict, toolCount)
  return { schemaVersion: 1, label: 'mcp', message: 'skipped', color: 'lightgrey' }
}

/** The site is for other people. A listing's name is no secret, even where its URL's path repeats it. */
function forPublic(line: ScanLine): ScanLine {
  // A segment that is only a {variable} holds no key.
  const filled = line.endpoint.replace(/\/\{[\w-]+\}(?=[/?#]|$)/g, '/x')
  const { endpoint, findings } = withoutPathKeys({ endpoint: line.endpoint, findings: line.findings }, [filled])
  return { ...line, endpoint, findings, name: line.name === line.endpoint ? endpoint : line.name }
}

/** A badge that an earlier scan left would go on saying "up". */
function removeStale(folder: string, current: ReadonlyMap<string, unknown>): void {
  for (const entry of readdirSync(folder)) {
    const [, file] = OUR_FILE.exec(entry) ?? []
    if (file && !current.has(file)) rmSync(join(folder, entry))
  }
}

/** Makes the site's folders. A scan calls it first, so that a bad path shows before the work. */
export function prepareSite(folder: string): void {
  for (const name of SUBFOLDERS) writing(folder, () => mkdirSync(join(folder, name), { recursive: true }))
}

/** Writes an index that can be searched, and a page and a shields.io file for each server, from a scan file. */
export async function writeSite(folder: string, scanFile: string, summary: ScanSummary): Promise<void> {
  const write = (path: string, text: string, flag = 'w'): void =>
    writing(join(folder, path), () => writeFileSync(join(folder, path), text, { flag }))
  const badnessByFile = new Map<string, number>()
  const rows: { file: string; bytes: Buffer }[] = []
  let lastCheckedAt = ''
  await readScanFile(scanFile, (stored) => {
    const line = forPublic(stored)
    const file = fileNameOf(line.name, stored.name)
    const earlier = badnessByFile.get(file)
    if (earlier === undefined) write(`servers/${file}.html`, serverPageStart(line.name, file) + remoteSection(line))
    else write(`servers/${file}.html`, remoteSection(line), 'a')
    const badness = line.state === 'skipped' ? 0 : BADNESS[line.verdict]
    if (badness > (earlier ?? -1)) {
      badnessByFile.set(file, badness)
      write(`badges/${file}.json`, `${JSON.stringify(badgeOf(line))}\n`)
    }
    // As a string, a row would keep each of the pieces that it was joined from.
    rows.push({ file, bytes: Buffer.from(indexRow(line, file)) })
    if (line.checkedAt > lastCheckedAt) lastCheckedAt = line.checkedAt
  })
  rows.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file))
  write('site.css', STYLE)
  write('search.js', SEARCH_SCRIPT)
  write(
    'index.html',
    indexPage(
      summary,
      rows.map(({ bytes }) => bytes.toString()),
      lastCheckedAt,
    ),
  )
  for (const name of SUBFOLDERS) writing(folder, () => removeStale(join(folder, name), badnessByFile))
}
