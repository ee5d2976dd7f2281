import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { lint } from '../lib/engine/lint/index.ts'
import { bundlePackage, ROOT } from '../scripts/bundle.ts'
import { goal, medianMs } from './measure.ts'

const CORPUS = join(ROOT, '../shared/corpus/tools')
const TARGETS = ['anthropic', 'openai']
const ONLY_PARSE = 'for (const file of process.argv.slice(1)) JSON.parse(require("fs").readFileSync(file, "utf8"))'
const REPORT_PEAK = 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))'

// Reading extra certificates slows the start of both processes, which would flatter the ratio.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env

function node(...args: string[]): string {
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8', maxBuffer: 2 ** 30 })
  // Exit code 1 with a stack trace is a crash, not a finding.
  if (status === null || status > 1 || /^\s+at /m.test(stderr)) throw new Error(`The process failed: ${stderr}`)
  return stderr
}

/** Each tool has faults, so that placing and printing findings is measured too. */
function toolList(count: number): string {
  const properties = Object.fromEntries(
    Array.from({ length: 8 }, (_, index) => [
      `p${index}`,
      { type: index ? 'string' : 'array', description: 'A field.' },
    ]),
  )
  const tools = Array.from({ length: count }, (_, index) => ({
    name: `books.find_${index}`,
    description: 'Searches the library catalogue and returns matching books.',
    inputSchema: { type: 'object', properties },
  }))
  return JSON.stringify({ tools })
}

async function benchCorpus(lintCommand: string[]): Promise<void> {
  if (!existsSync(CORPUS)) return console.log(`SKIPPED: the corpus, since ${CORPUS} is absent`)
  const files = readdirSync(CORPUS).map((name) => join(CORPUS, name))
  const tools = files.reduce((sum, file) => sum + (lint({ text: readFileSync(file, 'utf8') }).toolCount ?? 0), 0)
  // The two take turns and the best run of each counts, so that other work on the machine favours neither.
  let [parsing, linting] = [Infinity, Infinity]
  for (let round = 0; round < 9; round++) {
    parsing = Math.min(parsing, await medianMs(() => node('-e', ONLY_PARSE, ...files), 1))
    linting = Math.min(linting, await medianMs(() => node(...lintCommand, ...files), 1))
  }
  console.log(`${tools} tools in ${files.length} files: lint ${linting.toFixed(0)} ms, parse ${parsing.toFixed(0)} ms`)
  goal('the whole process, against one that only parses', linting / parsing, 6)
}

async function benchGrowth(lintCommand: string[], folder: string): Promise<void> {
  const peakHook = join(folder, 'peak.js')
  writeFileSync(peakHook, REPORT_PEAK)
  const measure = async (count: number): Promise<{ ms: number; mib: number }> => {
    const file = join(folder, `${count}.json`)
    writeFileSync(file, toolList(count))
    const args = ['--import', pathToFileURL(peakHook).href, ...lintCommand, '--expand', file]
    const cost = { ms: await medianMs(() => node(...args), 3), mib: Number(node(...args)) / 1024 }
    console.log(`${count} tools on one line: ${cost.ms.toFixed(0)} ms, ${cost.mib.toFixed(0)} MiB at the peak`)
    return cost
  }
  // Start-up is taken off, since it would hide growth that is worse than linear.
  const [idle, small, large] = [await measure(1), await measure(2000), await measure(20_000)]
  goal('time for ten times the input, after start-up', (large.ms - idle.ms) / (small.ms - idle.ms), 12)
  goal('memory for ten times the input, after start-up', (large.mib - idle.mib) / (small.mib - idle.mib), 12)
}

export default async function benchLint(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'mcp-lookout-bench-'))
  try {
    writeFileSync(join(folder, 'package.json'), '{"type":"module"}')
    await bundlePackage(folder)
    const lintCommand = [join(folder, 'cli.js'), 'lint', '--target', TARGETS.join(',')]
    await benchCorpus(lintCommand)
    await benchGrowth(lintCommand, folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
