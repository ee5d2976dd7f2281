// A legacy server whose arguments name its quirks. Its one tool on each page describes how it was started.
import { spawn } from 'node:child_process'
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const has = (quirk: string) => process.argv.includes(quirk)
const send = (message: object) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\r\n`)
const { BOOKS_KEY, BRANCH, PID_FILE } = process.env

if (PID_FILE) {
  const stubborn = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"
  const children = [false, true].map((detached) =>
    spawn(process.execPath, ['-e', stubborn], { detached, stdio: 'inherit' }),
  )
  process.on('SIGTERM', () => {})
  appendFileSync(PID_FILE, `${process.pid} ${children.map(({ pid }) => pid).join(' ')} `)
}
if (has('logs')) process.stdout.write(`Listening with ${BOOKS_KEY}\n{"level":30,"msg":"ready"}\nno line end`)
if (has('logs') || has('hangs') || has('crashes')) {
  for (let line = 1; line <= 40; line++) console.error(`step ${line}.`)
  console.error(`\u001b[31mrefused key ${BOOKS_KEY}\u001b[0m \u202e`)
}
if (has('crashes')) process.exit(7)

function discover(id: number) {
  if (has('dies-on-discover')) process.exit(1)
  if (has('future')) send({ id, error: { code: -32022, message: 'No', data: { supported: ['2031-01-01'] } } })
  else if (has('agrees-to-all')) send({ id, result: {} })
  else send({ id: has('null-id') ? null : id, error: { code: -32602, message: 'Not initialized' } })
}

function listTools(id: number, cursor = '0') {
  if (has('no-tools') || has('list-fails')) return send({ id, error: { code: -32601, message: `No ${BOOKS_KEY}` } })
  const page = Number(cursor)
  const start = JSON.stringify({ BOOKS_KEY, BRANCH, cwd: process.cwd(), args: process.argv.slice(2) })
  const description = has('huge') ? 'a'.repeat(9 * 1024 * 1024) : start
  const tools = [{ name: `get_shelf_${page}`, description, inputSchema: { type: 'object' } }]
  const more = has('endless') || (has('pages') && page < 2)
  return send({ id, result: { tools, nextCursor: has('loops') ? '1' : more ? String(page + 1) : undefined } })
}

let wedged = has('hangs')
let initializing: number | undefined
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  wedged ||= method === 'server/discover' && has('wedges-on-discover')
  if (wedged) continue
  if (method === 'server/discover') discover(id)
  if (method === 'tools/list') listTools(id, params?.cursor)
  if (method === 'initialize' && has('future')) discover(id)
  else if (method === 'initialize') {
    initializing = id
    send({ id: 'ping', method: 'ping' })
  }
  if (id === 'ping') {
    const capabilities = has('no-tools') ? {} : { tools: {} }
    send({
      id: initializing,
      result: { protocolVersion: '2025-03-26', capabilities, serverInfo: { name: 'quirky', version: '1' } },
    })
  }
}
