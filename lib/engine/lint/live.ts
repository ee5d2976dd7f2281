import type { Finding } from '../../model/finding.ts'
import type { Revision } from '../../model/revisions.ts'
import { toFinding } from '../../model/rule.ts'
import { checkTools } from '../../rules/tools/index.ts'
import { setUpLint } from './setup.ts'
import type { LintOptions } from './types.ts'

export interface ToolLint {
  targets: string[]
  /** Findings at locations such as `tools[3].inputSchema`, with the `rules` option applied. */
  run(tools: unknown[], context: { revision: Revision; serverName?: string }): Finding[]
  /** Applies the `rules` option to any findings. Applying it twice changes nothing. */
  applyOverrides(findings: Finding[]): Finding[]
}

/** Lint for the tools of a live server. Bad options throw an `InputError` here, before the server is contacted. */
export function prepareToolLint(options: LintOptions): ToolLint {
  const { targets, profiles, mode, applyOverrides } = setUpLint(options)
  return {
    targets,
    applyOverrides,
    run(tools, context) {
      const problems = checkTools(tools, { ...context, profiles, mode })
      return applyOverrides(problems.map((problem) => toFinding({ ...problem, path: ['tools', ...problem.path] })))
    },
  }
}
