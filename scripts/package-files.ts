import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve } from 'node:path'
import type { Metafile } from 'esbuild'
import { ROOT } from './bundle.ts'

async function reachableFrom(entries: string[], importsOf: (file: string) => Promise<string[]>): Promise<Set<string>> {
  const reached = new Set(entries)
  for (const file of reached) for (const imported of await importsOf(file)) reached.add(imported)
  return reached
}

function outputOf({ outputs }: Metafile, file: string): Metafile['outputs'][string] | undefined {
  return outputs[relative(ROOT, file).replaceAll('\\', '/')]
}

async function typeImportsOf(file: string): Promise<string[]> {
  const imports = (await readFile(file, 'utf8')).matchAll(/(?:from |import\()["'](\.\.?\/[\w./-]+)\.ts["']/g)
  return Array.from(imports, ([, path]) => resolve(dirname(file), `${path}.d.ts`))
}

/** Chunks for the dynamic imports of unused code, and the types of internals, which name packages that we do not ship. */
export async function removeUnreachableFiles(dist: string, metafile: Metafile): Promise<Set<string>> {
  const entries = ['index.js', 'node.js', 'cli.js', 'types/lib/index.d.ts', 'types/cli/node.d.ts'].map((file) =>
    join(dist, file),
  )
  const reached = await reachableFrom(entries, async (file) => {
    const imports = outputOf(metafile, file)?.imports.filter(({ external }) => !external)
    return imports?.map(({ path }) => join(ROOT, path)) ?? typeImportsOf(file)
  })
  for (const entry of await readdir(dist, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name)
    if (entry.isFile() && !reached.has(file)) await rm(file)
  }
  return reached
}

type Manifest = Record<'name' | 'version' | 'license', string>

async function readPackage(folder: string): Promise<{ component: object; notice: string }> {
  const { name, version, license }: Manifest = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'))
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file))
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')))
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`
  return {
    component: { type: 'library', name, version, purl, licenses: [{ expression: license }] },
    notice: [`${name} ${version} (${license})`, ...texts].join('\n\n'),
  }
}

/** The package carries its dependencies inside it, so it carries their licences too, and an SBOM for scanners. */
export async function writeNotices(dist: string, metafile: Metafile, shipped: Set<string>): Promise<void> {
  const inputs = [...shipped].flatMap((file) => Object.keys(outputOf(metafile, file)?.inputs ?? {}))
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []))
  const packages = await Promise.all([...folders].sort().map((folder) => readPackage(join(ROOT, folder))))
  const notices = packages.map(({ notice }) => notice)
  await writeFile(join(dist, 'THIRD-PARTY-LICENSES.txt'), notices.join(`\n\n${'-'.repeat(80)}\n\n`))
  const metadata = { component: (await readPackage(ROOT)).component }
  const components = packages.map(({ component }) => component)
  const sbom = { bomFormat: 'CycloneDX', specVersion: '1.6', version: 1, metadata, components }
  await writeFile(join(dist, 'sbom.cdx.json'), JSON.stringify(sbom, null, 2))
}
