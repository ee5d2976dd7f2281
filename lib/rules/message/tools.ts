import { type Path, shortened, toPointer } from '../../base/json/path.ts'
import { dig, isObject } from '../../base/json/value.ts'
import type { Revision } from '../../model/revisions.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { declaredDialect } from '../schema/dialect.ts'
import { nodesWith, pathOf, walkSchema } from '../schema/walk.ts'
import { checkTools } from '../tools/index.ts'
import { notAnObject } from './envelope.ts'
import { tool } from './protocol/common.ts'
import { NOTICE, TEXT } from './rules.ts'
import { type MessageContext, problemsOf } from './wording.ts'

const UNEVALUATED = {
  $ref: 'This reference was not expanded, and nothing was fetched.',
  $dynamicRef: 'This dynamic reference was not followed.',
  format: 'This format was not evaluated.',
  pattern: 'This pattern was not run on any data.',
  patternProperties: 'These patterns were not run on any data.',
}

function* scopeNotices(schema: unknown, at: Path): Iterable<Problem> {
  if (!isObject(schema)) return
  if ((declaredDialect(schema) ?? '2020-12') !== '2020-12') {
    const message =
      'The dialect is not JSON Schema 2020-12, so its rules were not applied, and validation may be incomplete.'
    yield { rule: NOTICE.scope, path: [...at, '$schema'], message }
  }
  const tree = walkSchema(schema)
  for (const [keyword, message] of Object.entries(UNEVALUATED)) {
    for (const node of nodesWith(tree, keyword)) {
      yield { rule: NOTICE.scope, path: [...at, ...pathOf(node, keyword)], message }
    }
  }
}

/** A test of whether one of these problems stands at a path. */
function placesOf(problems: Problem[]): (path: Path) => boolean {
  const pointers = new Set(problems.map(({ path }) => toPointer(shortened(path))))
  return (path) => pointers.has(toPointer(shortened(path)))
}

/** The problems of the protocol's shape, less those at a field where the lint has one that is as grave. */
export function withoutRepeats(shape: Problem[], lint: Problem[]): Problem[] {
  const linted = placesOf(lint)
  const lintFailed = placesOf(lint.filter(isError))
  // The lint faults a list of strings as a whole, and the shape faults its items.
  const repeatsError = ({ path }: Problem): boolean =>
    lintFailed(path) || (typeof path.at(-1) === 'number' && lintFailed(path.slice(0, -1)))
  return shape.filter((problem) => !(isError(problem) ? repeatsError(problem) : linted(problem.path)))
}

/** Keeps one problem for each field: the graver one, or the lint's if they are equal. An error needs no notice. */
function merge(shape: Problem[], lint: Problem[], notices: Problem[]): Problem[] {
  const all = withoutRepeats(shape, lint).concat(lint, notices)
  const failed = placesOf(all.filter(isError))
  return all.filter((problem) => isError(problem) || !failed(problem.path))
}

/** Adds the lint's tool rules, and notices of what they leave out, to the problems of the protocol's shape. */
export function withToolRules(
  shapeProblems: Problem[],
  tools: readonly unknown[],
  pathOfTool: (index: number) => Path,
  revision: Revision,
): Problem[] {
  const lint = checkTools(tools, { revision, profiles: [], mode: 'default' }).map((problem) => {
    const [index, ...rest] = problem.path
    return { ...problem, path: [...pathOfTool(Number(index)), ...rest] }
  })
  const notices = tools.flatMap((entry, index) =>
    ['inputSchema', 'outputSchema'].flatMap((key) => [...scopeNotices(dig(entry, key), [...pathOfTool(index), key])]),
  )
  return merge(shapeProblems, lint, notices)
}

export function checkToolDefinition(value: unknown, context: MessageContext): Problem[] {
  if (!isObject(value)) return [notAnObject(value, 'a tool definition')]
  if ('jsonrpc' in value && !('name' in value)) {
    const message = 'This is a JSON-RPC message, but it was given as a tool definition.'
    return [{ rule: TEXT.wrongMode, path: [], message, fix: 'Use the mode "message".' }]
  }
  return withToolRules(problemsOf(tool, value, context), [value], () => [], context.revision)
}
