import { expect, it } from 'vitest'
import { bundlePackage } from '../../scripts/bundle.ts'
import { scratchFolder } from '../support/cli.ts'

it('lints a tool list from little code, without the large packages', async () => {
  const { outputs } = await bundlePackage(scratchFolder())
  const isEntry = (file) => /^cli\/main\.ts$|^cli\/commands\/lint\.ts$/.test(outputs[file].entryPoint ?? '')
  const loaded = new Set(Object.keys(outputs).filter(isEntry))
  expect(loaded.size).toBe(2)
  for (const file of loaded) {
    for (const { path, kind, external } of outputs[file].imports) {
      if (kind === 'import-statement' && !external) loaded.add(path)
    }
  }
  const inputs = [...loaded].flatMap((file) => Object.keys(outputs[file].inputs))
  const packages = new Set(inputs.flatMap((input) => /node_modules\/([^/]+)/.exec(input)?.[1] ?? []))
  expect([...packages].sort()).toEqual(['@eslint-community', '@exodus', 'commander', 'jsonc-parser', 'tokenx'])
  expect(loaded.size).toBeLessThan(40)
  expect([...loaded].reduce((bytes, file) => bytes + outputs[file].bytes, 0)).toBeLessThan(500_000)
})
