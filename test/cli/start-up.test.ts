import { expect, it } from 'vitest'
import { bundlePackage } from '../../scripts/bundle.ts'
import { scratchFolder } from '../support/cli.ts'

/** What a command loads before it runs. */
async function loadedBy(command: string) {
  const { outputs } = await bundlePackage(scratchFolder())
  const isEntry = (file) => ['cli/main.ts', `cli/commands/${command}.ts`].includes(outputs[file].entryPoint)
  const loaded = new Set(Object.keys(outputs).filter(isEntry))
  expect(loaded.size).toBe(2)
  for (const file of loaded) {
    for (const { path, kind, external } of outputs[file].imports) {
      if (kind === 'import-statement' && !external) loaded.add(path)
    }
  }
  const inputs = [...loaded].flatMap((file) => Object.keys(outputs[file].inputs))
  const packages = new Set(inputs.flatMap((input) => /node_modules\/([^/]+)/.exec(input)?.[1] ?? []))
  const bytes = [...loaded].reduce((sum, file) => sum + outputs[file].bytes, 0)
  return { files: loaded.size, packages: [...packages].sort(), bytes }
}

it('lints a tool list from little code, without the large packages', async () => {
  const { files, packages, bytes } = await loadedBy('lint')
  expect(packages).toEqual(['@eslint-community', '@exodus', 'commander', 'jsonc-parser', 'tokenx'])
  expect(files).toBeLessThan(40)
  expect(bytes).toBeLessThan(500_000)
})

it('starts a stdio server for validate before it loads the packages of the rules', async () => {
  const { packages } = await loadedBy('validate')
  expect(packages.filter((name) => ['@modelcontextprotocol', 're2js', 'viem', 'yaml'].includes(name))).toEqual([])
})
