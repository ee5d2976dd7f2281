import type { ComplianceOptions } from '../lib/engine/compliance.ts'
import type { ValidateOptions } from '../lib/engine/validate.ts'
import * as overHttp from '../lib/index.ts'
import type { Compliance } from '../lib/model/compliance.ts'
import type { Report } from '../lib/model/report.ts'
import { complianceOfCommand, inspectCommand } from './stdio/engine.ts'
import { namesCommand } from './stdio/plan.ts'

// The entry `mcp-lookout/node`: all of the library, and live checks that can start a stdio server.

export * from '../lib/index.ts'

/** How to start a stdio server. No shell is involved. */
export interface CommandOptions {
  /** The program, or the program and its arguments. */
  command: string | string[]
  args?: string[]
  /** Laid over this process's environment, and masked in the result. */
  env?: Record<string, string>
  cwd?: string
}

type OverStdio<Options> = CommandOptions &
  Omit<Options, 'endpoint' | 'headers' | 'oauth' | 'allowPrivate' | 'fetch' | 'resolve'>

export type StdioValidateOptions = OverStdio<ValidateOptions>
export type StdioComplianceOptions = OverStdio<ComplianceOptions>

/**
 * Inspects a live server, at an `endpoint` or started by a `command`. With a command, `probe` is `none` by default.
 * Bad arguments throw an `InputError`. Whatever the server does, the result is a report, and no process is left.
 *
 * @example
 * const { verdict, findings } = await validate({ command: 'node', args: ['server.js'] })
 */
export function validate(options: ValidateOptions | StdioValidateOptions): Promise<Report> {
  return namesCommand(options) ? inspectCommand(options, true) : overHttp.validate(options as ValidateOptions)
}

/** Checks how a server follows the specification, at an `endpoint` or started by a `command`. */
export function checkCompliance(options: ComplianceOptions | StdioComplianceOptions): Promise<Compliance> {
  return namesCommand(options) ? complianceOfCommand(options) : overHttp.checkCompliance(options as ComplianceOptions)
}
