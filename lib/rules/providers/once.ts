import type { Path } from '../../base/json/path.ts'
import { bySeverity } from '../../model/cap.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { RULES } from './rules.ts'

/** A node in the tree of a tool's paths, with the problems that were reported there. */
interface PathNode {
  inside: Map<string | number, PathNode>
  reported: Problem[]
  /** The keyword here has to go or change, so nothing at or below it is worth reporting. */
  settled: boolean
}

const SETTLING_CODES = new Set([RULES.unsupportedKeyword.code, RULES.rootKeyword.code])
/** One place can pass several of these limits, and each needs a cure of its own. */
const COUNTING_CODES = new Set([RULES.size.code, RULES.parameterCount.code])

function emptyNode(): PathNode {
  return { inside: new Map(), reported: [], settled: false }
}

/** The node that a path names, unless it lies at or below a settled one. */
function openNode(root: PathNode, path: Path): PathNode | undefined {
  let node = root
  for (const key of path) {
    const next = node.inside.get(key) ?? emptyNode()
    if (next.settled) return undefined
    node.inside.set(key, next)
    node = next
  }
  return node
}

function settles(problem: Problem): boolean {
  return isError(problem) && SETTLING_CODES.has(problem.rule.code)
}

function repeats(problem: Problem, earlier: Problem): boolean {
  const { code } = problem.rule
  return code === earlier.rule.code && !(COUNTING_CODES.has(code) && bySeverity(problem, earlier) === 0)
}

/** Keeps one of a target's problems for each mistake: the worst of a rule at a place, and the outermost refusal. */
export function oncePerMistake(problems: Problem[], general: readonly Problem[]): Problem[] {
  if (problems.length === 0) return problems
  const root = emptyNode()
  for (const problem of general) {
    const node = isError(problem) && openNode(root, problem.path)
    if (node) node.settled = true
  }
  const byPrecedence = problems.toSorted(
    (a, b) => bySeverity(a, b) || a.path.length - b.path.length || Number(settles(b)) - Number(settles(a)),
  )
  return byPrecedence.filter((problem) => {
    const node = openNode(root, problem.path)
    if (!node || node.reported.some((earlier) => repeats(problem, earlier))) return false
    node.reported.push(problem)
    node.settled = settles(problem)
    return true
  })
}
