import type { Finding } from '../../model/finding.ts'
import { applyOverrides, finish } from '../../model/finish.ts'
import type { Revision } from '../../model/revisions.ts'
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
  const { targets, profiles, mode, overrides } = setUpLint(options)
  return {
    targets,
    applyOverrides: (findings) => applyOverrides(findings, overrides),
    run(tools, context) {
      const problems = checkTools(tools, { ...context, profiles, mode })
      return finish(
        problems.map((problem) => ({ ...problem, path: ['tools', ...problem.path] })),
        { overrides },
      )
    },
  }
}
