import * as z from 'zod'
import { dig } from '../../lib/base/json/value.ts'
import { complianceThrough } from '../../lib/engine/compliance-run.ts'
import { inspectThrough } from '../../lib/engine/inspect-server.ts'
import { COMPLIANCE_OPTIONS, VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema, runtimeFields } from '../../lib/engine/options.ts'
import { misspeltOptions } from '../../lib/engine/unknown-options.ts'
import type { Compliance } from '../../lib/model/compliance.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import type { Report } from '../../lib/model/report.ts'
import { createStdioConnector } from './connector.ts'
import type { Launch } from './launch.ts'

const httpOnly = z.undefined('Is for a server at a URL. A command gets its credentials from its environment').optional()

const commandFields = {
  command: z.union([z.string().min(1), z.tuple([z.string().min(1)], z.string())], 'Must name a program'),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().optional(),
  signal: runtimeFields.signal,
  endpoint: z.undefined('Give either an endpoint or a command, not both').optional(),
  headers: httpOnly,
  oauth: httpOnly,
}

const ValidateSchema = optionsSchema(VALIDATE_OPTIONS).extend(commandFields)
const ComplianceSchema = optionsSchema(COMPLIANCE_OPTIONS).extend(commandFields)

export function namesCommand(options: unknown): boolean {
  return dig(options, 'command') !== undefined
}

function launchOf({ command, args, env, cwd }: z.output<z.ZodObject<typeof commandFields>>): Launch {
  const [program = '', ...rest] = [command, args].flat()
  return { command: program, args: rest, env, cwd }
}

/** The report on a stdio server. `input` is a `Launch` with the options of `validate`. Without `inDepth`, only a snapshot. */
export async function inspectCommand(input: object, inDepth: boolean): Promise<Report> {
  const options = parseInput(ValidateSchema, input)
  const aboutOptions = misspeltOptions(ValidateSchema, input)
  // These tools run with the user's own rights, so none is called unless that is asked for.
  const plan = { ...options, aboutOptions, probe: options.probe ?? 'none', compliance: inDepth, lint: inDepth }
  const { report } = await inspectThrough(createStdioConnector(launchOf(options), options), plan)
  options.signal?.throwIfAborted()
  return report
}

export async function complianceOfCommand(input: object): Promise<Compliance> {
  const options = parseInput(ComplianceSchema, input)
  const aboutOptions = misspeltOptions(ComplianceSchema, input)
  return complianceThrough(createStdioConnector(launchOf(options), options), { ...options, aboutOptions })
}
