// Runs the Worker bundle in a process of its own, whose heap the parent caps. It takes one order at a time.
import { pathToFileURL } from 'node:url'
import { memoryKv } from '../stores/memory-kv.ts'

const [bundle, variables] = process.argv.slice(2)
const { default: worker } = await import(pathToFileURL(bundle).href)
const env = { ...JSON.parse(variables), LOOKOUT_KV: memoryKv() }

const realNow = Date.now
let skipped = 0
Date.now = () => realNow() + skipped

process.on('message', async (order: 'tick' | object) => {
  if (order === 'tick') {
    skipped += 300_000
    await worker.scheduled({}, env)
    return process.send({})
  }
  const init = { method: 'POST', headers: { authorization: `Bearer ${env.ADMIN_TOKEN}` }, body: JSON.stringify(order) }
  const response = await worker.fetch(new Request('http://localhost/v1/monitors', init), env)
  return process.send(await response.json())
})
