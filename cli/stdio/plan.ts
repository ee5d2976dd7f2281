import * as z from 'zod'
import { dig } from '../../lib/base/json/value.ts'
import type { CompliancePlan } from '../../lib/engine/compliance-run.ts'
import type { InspectPlan } from '../../lib/engine/inspect-server.ts'
import { COMPLIANCE_OPTIONS, VALIDATE_OPTIONS } from '../../lib/engine/option-table.ts'
import { optionsSchema, runtimeFields } from '../../lib/engine/options.ts'
import { misspeltOptions } from '../../lib/engine/unknown-options.ts'
import { parseInput } from '../../lib/model/parse-input.ts'
import { createStdioConnector, type StdioConnector } from './connector.ts'
import type { Launch } from './launch.ts'

// Checks the options of a run over stdio. It imports no rule, so that a server can start while those load.

export interface Planned<Plan> {
  /** It has started nothing yet. */
  connector: StdioConnector
  plan: Plan & { signal?: AbortSignal }
}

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

/** `input` is a `Launch` with the options of `validate`. Without `inDepth`, the plan is for a snapshot only. */
export function planInspection(input: object, inDepth: boolean): Planned<InspectPlan> {
  const options = parseInput(ValidateSchema, input)
  const aboutOptions = misspeltOptions(ValidateSchema, input)
  // These tools run with the user's own rights, so none is called unless that is asked for.
  const plan = { ...options, aboutOptions, probe: options.probe ?? 'none', compliance: inDepth, lint: inDepth }
  return { connector: createStdioConnector(launchOf(options), { ...options, fullSuite: inDepth }), plan }
}

export function planCompliance(input: object): Planned<CompliancePlan> {
  const options = parseInput(ComplianceSchema, input)
  const plan = { ...options, aboutOptions: misspeltOptions(ComplianceSchema, input) }
  return {
    connector: createStdioConnector(launchOf(options), { ...options, fullSuite: options.suite === 'full' }),
    plan,
  }
}
