import { connect } from 'node:net'

export type Reply = { result: unknown } | { error: string }

/** One value of Redis's protocol and where it ends, or undefined if it has not all arrived. */
function parse(buffer: Buffer, at: number): { value: unknown; end: number } | undefined {
  const lineEnd = buffer.indexOf('\r\n', at)
  if (lineEnd < 0) return undefined
  const [type, line] = [String.fromCharCode(buffer[at]), buffer.toString('utf8', at + 1, lineEnd)]
  let end = lineEnd + 2
  if (type === '+') return { value: line, end }
  if (type === '-') return { value: new Error(line), end }
  const number = Number(line)
  if (type === ':') return { value: number, end }
  if (number < 0) return { value: null, end }
  if (type === '$') {
    if (buffer.length < end + number + 2) return undefined
    return { value: buffer.toString('utf8', end, end + number), end: end + number + 2 }
  }
  const items: unknown[] = []
  while (items.length < number) {
    const item = parse(buffer, end)
    if (!item) return undefined
    items.push(item.value)
    end = item.end
  }
  return { value: items, end }
}

/** A connection to a Redis on a Unix socket. Commands are answered in the order in which they are sent. */
export async function connectResp(path: string) {
  const socket = connect(path)
  await new Promise((resolve, reject) => socket.once('connect', resolve).on('error', reject))
  const waiting: ((reply: Reply) => void)[] = []
  let buffer = Buffer.alloc(0)
  socket.on('data', (chunk: Buffer) => {
    buffer = Buffer.concat([buffer, chunk])
    for (let next = parse(buffer, 0); next; next = parse(buffer, 0)) {
      buffer = buffer.subarray(next.end)
      waiting.shift()?.(next.value instanceof Error ? { error: next.value.message } : { result: next.value })
    }
  })
  return {
    send(command: unknown[]): Promise<Reply> {
      const parts = command.map(String).map((part) => `$${Buffer.byteLength(part)}\r\n${part}\r\n`)
      socket.write(`*${parts.length}\r\n${parts.join('')}`)
      return new Promise((resolve) => waiting.push(resolve))
    },
    close: () => socket.destroy(),
  }
}
