// The Action runs this before `npm ci`. It rewrites package.json to name only what bundling the CLI needs.
import { globSync, readFileSync, writeFileSync } from 'node:fs'

// cli/local is `npm start`'s, and is in no bundle.
const files = globSync('{lib,cli}/**/*.ts').filter((file) => !/^cli[\\/]local[\\/]/.test(file))
const source = [...files, 'scripts/bundle.ts'].map((file) => readFileSync(file, 'utf8')).join('\n')
const imported = new Set(
  Array.from(source.matchAll(/(?:from |import[ (])'((?:@[^/']+\/)?[^/']+)/g), ([, name]) => name),
)

const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const needed = Object.entries(manifest.devDependencies).filter(([name]) => imported.has(name))
writeFileSync('package.json', JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(needed) }, null, 2))
