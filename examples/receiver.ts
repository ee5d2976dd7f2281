import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import type { MonitorEvent } from '../lib/monitor/records.ts'

// A webhook receiver that verifies each event and prints it once: node examples/receiver.ts SECRET [PORT]

const [secret = '', port = '8789'] = process.argv.slice(2)
if (!secret.startsWith('whsec_')) {
  console.error("Give the webhook's secret, which begins with whsec_, as the first argument.")
  process.exit(2)
}
const webhook = new Webhook(secret)
const seen = new Set<string>()

const server = createServer(async (request, response) => {
  let event: MonitorEvent
  try {
    event = webhook.verify(await text(request), request.headers as Record<string, string>) as MonitorEvent
  } catch {
    response.writeHead(401).end()
    return
  }
  // Delivery is at least once, and a repeat has the same id.
  if (!seen.has(event.id)) {
    seen.add(event.id)
    console.log(`verified ${event.type} ${event.id}`)
    const changes = event.type === 'server.changed' ? event.data.changes : []
    for (const { impact, message } of changes) console.log(`  ${impact}: ${message}`)
  }
  response.writeHead(204).end()
})
server.listen(Number(port), '127.0.0.1', () => {
  console.log(`Waiting for webhooks at http://127.0.0.1:${(server.address() as { port: number }).port}`)
})
