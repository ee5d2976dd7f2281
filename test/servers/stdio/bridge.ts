// Serves the HTTP server at its argument over stdio, so that one planted fault can be met over both transports.
import { createInterface } from 'node:readline'

let turn = Promise.resolve()
createInterface({ input: process.stdin }).on('line', (body) => {
  const method = /"method":"([^"]+)"/.exec(body)?.[1]
  const name = /"(?:name|uri)":"([^"]+)"/.exec(body.replace(/"_meta":\{.*?Capabilities":\{\}\}/, ''))?.[1]
  const version = /protocol\/protocolVersion":"([^"]+)"/.exec(body)?.[1]
  const headers = version ? { 'mcp-protocol-version': version, 'mcp-method': method, 'mcp-name': name ?? '' } : {}
  turn = turn.then(async () => {
    const response = await fetch(process.argv[2], { method: 'POST', headers, body })
    const isStream = response.headers.get('content-type') === 'text/event-stream'
    const text = isStream ? await firstEvent(response) : await response.text()
    if (text && body.includes('"id"')) console.log(text)
  })
})

async function firstEvent({ body }: Response) {
  for await (const chunk of body) return /^data: (.*)/m.exec(Buffer.from(chunk).toString())?.[1]
}
