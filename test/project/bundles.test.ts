import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { bundlePackage } from '../../scripts/bundle.ts'
import { removeUnreachableFiles, writeNotices } from '../../scripts/package-files.ts'
import { built } from '../support/built.ts'
import { scratchFolder } from '../support/cli.ts'
import { ROOT } from '../support/needs.ts'

const read = (...path: string[]) => readFileSync(join(...path), 'utf8')

it('keeps the Worker under 3.5 MB, with the names of our functions for its stack traces', () => {
  expect(statSync(built('worker.js')).size).toBeLessThan(3_500_000)
  expect(read(built('worker.js')).includes('function toProblem(')).toBe(true)
})

it("bundles zod's messages in English only", () => {
  const chunks = join(dirname(built('cli.js')), 'chunks')
  const german = 'Zu klein: erwartet'
  expect(read(ROOT, 'node_modules/zod/v4/locales/de.js')).toContain(german)
  for (const text of [
    read(built('worker.js')),
    readdirSync(chunks)
      .map((file) => read(chunks, file))
      .join(),
  ]) {
    expect([text.includes('Too small: expected'), text.includes(german)]).toEqual([true, false])
  }
})

it('ships an SBOM that names each bundled package at its locked version, and no tool', async () => {
  const dist = scratchFolder()
  const metafile = await bundlePackage(dist)
  for (const types of ['types/lib/index.d.ts', 'types/cli/node.d.ts']) {
    mkdirSync(dirname(join(dist, types)), { recursive: true })
    writeFileSync(join(dist, types), '')
  }
  await writeNotices(dist, metafile, await removeUnreachableFiles(dist, metafile))
  const { bomFormat, metadata, components } = JSON.parse(read(dist, 'sbom.cdx.json'))
  expect([bomFormat, metadata.component.name]).toEqual(['CycloneDX', 'mcp-lookout'])

  // esbuild heads each module with its path.
  const code = readdirSync(join(dist, 'chunks'))
    .map((file) => read(dist, 'chunks', file))
    .join('\n')
  const folders = new Set(code.match(/(?<=^\/\/ [\w./-]*?)node_modules\/(?:.*node_modules\/)?(?:@[^/]+\/)?[^/]+/gm))
  const { packages } = JSON.parse(read(ROOT, 'package-lock.json'))
  const bundled = [...folders].map(
    (folder) => `pkg:npm/${folder.split('node_modules/').at(-1).replace('@', '%40')}@${packages[folder].version}`,
  )
  const listed = components.map(({ purl }) => purl)
  expect(bundled.length).toBeGreaterThan(10)
  expect(listed).toEqual(expect.arrayContaining(bundled))
  expect(listed.join()).not.toMatch(/vitest|wrangler|miniflare|esbuild/)
})
