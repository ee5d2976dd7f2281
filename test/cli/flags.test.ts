import { Command } from 'commander'
import { describe, expect, it } from 'vitest'
import { withOptionFlags } from '../../cli/flags.ts'
import { VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema } from '../../lib/engine/options.ts'

function parse(table, args: string[]) {
  const command = new Command().exitOverride().configureOutput({ writeErr() {} })
  return withOptionFlags(command, table).parse(args, { from: 'user' }).opts()
}

describe('the flags of an option table', () => {
  it("give each value under the option's name, as the library takes it", () => {
    const flags = parse(VALIDATE_OPTIONS, [
      ...['-H', 'A: 1', '--header', 'B: x:y', '--timeout', '50', '--concurrency', '2', '--portable'],
      ...['--target', 'openai, gemini', '--target', 'anthropic', '--rule', 'a=off,b=warn', '--rule', 'a=info'],
      ...['--probe', 'none', '--probe-tool', 'one, two', '--probe-tool', 'three'],
    ])
    expect(flags).toEqual({
      headers: { A: '1', B: 'x:y' },
      timeout: 50,
      concurrency: 2,
      portable: true,
      targets: ['openai', 'gemini', 'anthropic'],
      rules: { a: 'info', b: 'warn' },
      probe: 'none',
      probeTools: ['one, two', 'three'],
    })
    const options = { ...flags, endpoint: 'http://127.0.0.1/mcp' }
    expect(optionsSchema(VALIDATE_OPTIONS).parse(options)).toEqual(options)
  })

  it("set nothing that was not given, so that the config file's values stand", () => {
    expect(parse(VALIDATE_OPTIONS, [])).toStrictEqual({})
  })

  it('need only a declaration for a new option', () => {
    const table = { depth: { takes: ['shallow', 'deep'], required: true, about: 'How far.', flag: ['--go <how>', ''] } }
    expect(optionsSchema(table).parse(parse(table, ['--go', 'deep']))).toEqual({ depth: 'deep' })
    expect(() => parse(table, ['--go', 'far'])).toThrow(/shallow, deep/)
    expect(() => parse(table, [])).toThrow(/required option/)
    expect(optionsSchema(table).safeParse({ depth: 'far' }).success).toBe(false)
  })
})
