import { globSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ROOT } from '../support/needs.ts'

const sources = globSync('{lib,functions,cron,cli}/**/*.{ts,tsx}', { cwd: ROOT }).map((file) =>
  file.replaceAll('\\', '/'),
)
const textOf = (file: string) => readFileSync(join(ROOT, file), 'utf8')

function importsOf(file: string, { withTypes }: { withTypes: boolean }) {
  const statements = textOf(file).matchAll(/^(?:import|export)( type)?\b[^'=(]*?'([^']+)'|\bimport\('([^']+)'\)/gm)
  return Array.from(statements)
    .filter(([, typeOnly]) => withTypes || !typeOnly)
    .map(([, , stated, dynamic]) => stated ?? dynamic)
    .map((name) => (name.startsWith('.') ? posix.join(posix.dirname(file), name) : name))
}

const offences = (from: RegExp, to: RegExp) =>
  sources
    .filter((file) => from.test(file))
    .flatMap((file) =>
      importsOf(file, { withTypes: true })
        .filter((name) => to.test(name))
        .map((name) => `${file} -> ${name}`),
    )

describe('the direction of imports', () => {
  it('is read from the source', () => {
    expect(offences(/^functions\/routes\/live/, /^lib\//)).toContain(
      'functions/routes/live.ts -> lib/format/renderers.ts',
    )
  })

  it.each([
    ['lib imports no front', /^lib\//, /^(functions|cron|cli|scripts|test|examples)\//],
    ['the Worker imports nothing of the CLI', /^(functions|cron)\//, /^(cli|scripts|test|examples)\//],
    ['the CLI imports nothing of the Worker', /^cli\//, /^(functions|cron|scripts|test)\//],
    ['only the CLI uses Node', /^(lib|functions|cron)\//, /^node:/],
  ])('holds: %s', (_rule, from, to) => {
    expect(offences(from, to)).toEqual([])
  })

  it('holds: rules and compare reach nothing that does I/O, even by way of other files', () => {
    const reached = new Set(sources.filter((file) => /^lib\/(rules|compare)\//.test(file)))
    for (const file of reached)
      if (sources.includes(file)) for (const name of importsOf(file, { withTypes: false })) reached.add(name)
    expect([...reached].filter((file) => /^lib\/(wire|probe|store|monitor)\//.test(file))).toEqual([])
  })

  it('holds: in lib, only the wire calls fetch', () => {
    const callers = sources.filter(
      (file) => file.startsWith('lib/') && /(?<![\w.`'])fetch\(|\?\? fetch\b/.test(textOf(file)),
    )
    expect(callers).toEqual(['lib/client/http/redirects.ts'])
  })
})
