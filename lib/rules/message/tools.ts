import { type Path, toPointer } from '../../json/path.ts'
import { isObject } from '../../json/value.ts'
import type { Revision } from '../../revisions.ts'
import type { Problem } from '../rule.ts'
import { checkTools } from '../tools/index.ts'
import { notAnObject } from './envelope.ts'
import { tool } from './protocol/tool.ts'
import { type Context, problemsOf, severityOf, shortened } from './walk.ts'

export function withToolRules(
  shapeProblems: Problem[],
  tools: readonly unknown[],
  pathOf: (index: number) => Path,
  revision: Revision,
): Problem[] {
  const lint = checkTools(tools, { revision, profiles: [], mode: 'default' }).map((problem) => {
    const [index, ...rest] = problem.path
    return { ...problem, path: [...pathOf(Number(index)), ...rest] }
  })
  const faulted = new Set(lint.filter((p) => severityOf(p) === 'error').map(({ path }) => toPointer(shortened(path))))
  return shapeProblems.filter(({ path }) => !faulted.has(toPointer(shortened(path)))).concat(lint)
}

export function checkToolDefinition(value: unknown, context: Context): Problem[] {
  if (!isObject(value)) return [notAnObject(value, 'a tool definition')]
  return withToolRules(problemsOf(tool, value, context), [value], () => [], context.revision)
}
