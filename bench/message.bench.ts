import { type CheckMessageOptions, checkMessage } from '../lib/engine/message.ts'
import { checkResult } from '../lib/rules/message/protocol/results.ts'
import { goal, medianMs } from './measure.ts'

const protocolVersion = '2025-11-25'

/** Linear work takes 10 times as long on 10 times the input, and quadratic work 100 times. */
const MAX_GROWTH = 20

function tools(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    name: `get_item_${index}`,
    description: 'Returns one item of the catalogue.',
    inputSchema: { type: 'object', properties: { id: { type: 'string', description: 'Its id.' } }, required: ['id'] },
  }))
}

function reply(method: string, result: object): CheckMessageOptions {
  return { text: JSON.stringify({ jsonrpc: '2.0', id: 1, result }), protocolVersion, method }
}

/** Each at a scale of 10 is close to a limit of `checkMessage`. */
const MESSAGES: Record<string, (scale: number) => CheckMessageOptions> = {
  'a list of 900 tools': (scale) => reply('tools/list', { tools: tools(90 * scale) }),
  'a list of 9,000 broken tools': (scale) => reply('tools/list', { tools: Array(900 * scale).fill({}) }),
  'an image of 900 kB': (scale) =>
    reply('tools/call', { content: [{ type: 'image', mimeType: 'image/png', data: 'A'.repeat(90_000 * scale) }] }),
  '9,000 duplicate keys': (scale) => ({ text: `{${'"a":1,'.repeat(900 * scale)}"a":1}`, protocolVersion }),
}

export default async function benchMessage(): Promise<void> {
  for (const [label, make] of Object.entries(MESSAGES)) {
    const [small, large] = [make(1), make(10)]
    const largeMs = await medianMs(() => checkMessage(large), 9)
    const smallMs = await medianMs(() => checkMessage(small), 9)
    goal(`${label} (${largeMs.toFixed(1)} ms), times a tenth of it`, largeMs / smallMs, MAX_GROWTH)
  }

  const [few, many] = [{ tools: tools(1000) }, { tools: tools(10_000) }]
  const manyMs = await medianMs(() => checkResult('tools/list', many, protocolVersion))
  const fewMs = await medianMs(() => checkResult('tools/list', few, protocolVersion))
  goal(`the shape of 10,000 listed tools (${manyMs.toFixed(1)} ms), times that of 1,000`, manyMs / fewMs, MAX_GROWTH)

  const full = reply('tools/list', { tools: tools(900) })
  const fullMs = await medianMs(() => checkMessage(full))
  for (const [label, text] of Object.entries({
    '16 MB': ' '.repeat(16_000_000),
    '900,000 levels': '['.repeat(900_000),
    '400,000 values': `[${'0,'.repeat(400_000)}0]`,
  })) {
    const refusalMs = await medianMs(() => checkMessage({ text, protocolVersion }))
    goal(`refusing ${label} (${refusalMs.toFixed(1)} ms), times checking 900 tools`, refusalMs / fullMs, 1)
  }
}
