import { readdirSync } from 'node:fs'
import { availableParallelism, cpus } from 'node:os'

// Runs every *.bench.ts in this folder, or those named: npm run bench -- validate
const wanted = process.argv.slice(2)
const names = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.bench.ts'))
  .map((file) => file.replace('.bench.ts', ''))
const unknown = wanted.filter((name) => !names.includes(name))
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(', ')}. There are: ${names.join(', ')}.`)
  process.exit(2)
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}`)
for (const name of wanted.length > 0 ? wanted : names) {
  console.log(`\n== ${name}`)
  await (await import(`./${name}.bench.ts`)).default()
}
