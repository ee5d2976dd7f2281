import { globSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ROOT } from '../support/needs.ts'

/** Top first. A part imports only from itself and from the rows below it, types included. */
const LAYERS = [
  ['scripts/'],
  ['functions/', 'cli/'],
  ['cron/'],
  ['lib/index.ts'],
  ['lib/monitor/'],
  ['lib/format/'],
  ['lib/engine/'],
  ['lib/client/', 'lib/compare/'],
  ['lib/rules/'],
  ['lib/model/'],
  ['lib/base/'],
]

/** Imports that would run downward, but are ruled out too. */
const RULED_OUT = [
  ['lib/client/', 'lib/rules/'],
  ['cli/', 'cron/'],
]

/** The text of each file, by its path. */
type Tree = Map<string, string>

const files = globSync('{lib,functions,cron,cli,scripts}/**/*.*', { cwd: ROOT }).map((file) =>
  file.replaceAll('\\', '/'),
)
const source: Tree = new Map(
  files.filter((file) => /\.tsx?$/.test(file)).map((file) => [file, readFileSync(join(ROOT, file), 'utf8')]),
)

const IMPORT = /^(?:import|export)\b[^'=(]*?\bfrom '([^']+)'|^import '([^']+)'|\b(?:import|require)\(\s*'([^']+)'/gm

function importsOf(tree: Tree, file: string) {
  return Array.from(tree.get(file)?.matchAll(IMPORT) ?? [], (match) => match[1] ?? match[2] ?? match[3]).map((name) =>
    name.startsWith('.') ? posix.join(posix.dirname(file), name) : name,
  )
}

function valueImportsOf(file: string) {
  const text = source.get(file)?.replace(/^(?:import|export) type\b[^'=(]*?\bfrom '[^']+'/gm, '') ?? ''
  return importsOf(new Map([[file, text]]), file)
}

function importsWhere(tree: Tree, test: (file: string, name: string) => boolean) {
  return [...tree.keys()].flatMap((file) =>
    importsOf(tree, file)
      .filter((name) => test(file, name))
      .map((name) => `${file} -> ${name}`),
  )
}

const partOf = (file: string) => LAYERS.flat().find((part) => file.startsWith(part))
const rowOf = (file: string) => LAYERS.findIndex((row) => row.some((part) => file.startsWith(part)))

/** Imports that run upward or sideways. A file in no layer, such as a test, counts as above them all. */
function importsOutOfOrder(tree: Tree) {
  return importsWhere(tree, (file, name) => {
    if (!/^(lib|functions|cron|cli|scripts|test|examples)\//.test(name) || partOf(file) === partOf(name)) return false
    if (file.startsWith('scripts/')) return false
    return rowOf(name) <= rowOf(file) || RULED_OUT.some(([from, to]) => partOf(file) === from && partOf(name) === to)
  })
}

function circles(tree: Tree) {
  const found: string[] = []
  const done = new Set<string>()
  function visit(file: string, trail: string[]) {
    if (trail.includes(file)) found.push([...trail.slice(trail.indexOf(file)), file].join(' -> '))
    else if (!done.has(file)) {
      for (const name of new Set(importsOf(tree, file))) visit(name, [...trail, file])
      done.add(file)
    }
  }
  for (const file of tree.keys()) visit(file, [])
  return found
}

const planted = (added: Record<string, string>): Tree => new Map([...source, ...Object.entries(added)])

describe('the imports of the source', () => {
  it('are read from the files', () => {
    expect(importsOf(source, 'lib/client/gather.ts')).toContain('lib/model/evidence.ts')
    expect(importsOf(source, 'functions/worker.ts')).toContain('cron/scheduled.ts')
  })

  it('run only downward', () => {
    expect(importsOutOfOrder(source)).toEqual([])
  })

  it('form no circle', () => {
    expect(circles(source)).toEqual([])
  })

  it('keep the rule catalog, and the SDK behind it, out of the pages that show a report', () => {
    const reached = new Set(['functions/pages/client/home.tsx', 'functions/pages/client/monitor.tsx'])
    for (const file of reached) for (const name of valueImportsOf(file)) reached.add(name)
    expect(reached).toContain('lib/format/overview.ts')
    expect([...reached].filter((name) => /^(zod|@modelcontextprotocol)\b|catalog/.test(name))).toEqual([])
  })

  it("keep the examples of rules and routes out of the package and the pages' scripts", () => {
    const examplesReachedFrom = (entries: string[]) => {
      const reached = new Set(entries)
      for (const file of reached) for (const name of valueImportsOf(file)) reached.add(name)
      return [...reached].filter((name) => /\/(examples\b|example-parts|rule-example)/.test(name))
    }
    expect(examplesReachedFrom(['functions/worker.ts'])).toContain('lib/rules/tools/examples.ts')
    const scripts = files.filter((file) => file.startsWith('functions/pages/client/'))
    expect(examplesReachedFrom(['lib/index.ts', 'cli/main.ts', 'cli/node.ts', ...scripts])).toEqual([])
  })

  it('reach Node only from the CLI and the scripts', () => {
    expect(importsWhere(source, (file, name) => !/^(cli|scripts)\//.test(file) && /^node:/.test(name))).toEqual([])
  })
})

describe('the layout of lib', () => {
  it('has only the layers and index.ts', () => {
    expect(files.filter((file) => !partOf(file))).toEqual([])
  })

  it('has only one folder for each family in rules', () => {
    expect(files.filter((file) => /^lib\/rules\/[^/]+$/.test(file))).toEqual([])
  })

  it('calls fetch in one file', () => {
    const callers = [...source].filter(
      ([file, text]) => file.startsWith('lib/') && /(?<![\w.`'])fetch\(|\?\? fetch\b/.test(text),
    )
    expect(callers.map(([file]) => file)).toEqual(['lib/client/http/redirects.ts'])
  })
})

describe('a planted fault', () => {
  it.each([
    ['lib/base/x.ts', "import { a } from '../model/report.ts'", 'lib/model/report.ts'],
    ['lib/model/x.ts', "import type {\n  A,\n  B,\n} from '../rules/x402/judge.ts'", 'lib/rules/x402/judge.ts'],
    ['lib/rules/tools/x.ts', "export type * from '../../client/gather.ts'", 'lib/client/gather.ts'],
    ['lib/client/x.ts', "export { a } from '../compare/kinds.ts'", 'lib/compare/kinds.ts'],
    ['lib/compare/x.ts', "type A = import('../client/gather.ts').Plan", 'lib/client/gather.ts'],
    ['lib/client/x.ts', "import '../rules/x402/judge.ts'", 'lib/rules/x402/judge.ts'],
    ['lib/engine/x.ts', "const a = await import('../format/report.ts')", 'lib/format/report.ts'],
    ['lib/monitor/x.ts', "import { a } from '../index.ts'", 'lib/index.ts'],
    ['cron/x.ts', "import { a } from '../functions/app.ts'", 'functions/app.ts'],
    ['cli/x.ts', "import { a } from '../functions/app.ts'", 'functions/app.ts'],
    ['cli/x.ts', "import { a } from '../cron/scheduled.ts'", 'cron/scheduled.ts'],
    ['functions/x.ts', "import { a } from '../test/support/needs.ts'", 'test/support/needs.ts'],
  ])('is found in %s: %j', (file, text, name) => {
    expect(importsOutOfOrder(planted({ [file]: text }))).toContain(`${file} -> ${name}`)
  })

  it('is found in a circle of three files, one of whose imports is a type', () => {
    const tree = planted({
      'lib/base/a.ts': "import { b } from './b.ts'",
      'lib/base/b.ts': "import { c } from './c.ts'",
      'lib/base/c.ts': "import type { A } from './a.ts'",
    })
    expect(circles(tree)).toContain('lib/base/a.ts -> lib/base/b.ts -> lib/base/c.ts -> lib/base/a.ts')
  })
})
