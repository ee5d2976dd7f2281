import { toPointer } from '../../base/json/path.ts'
import { dig, isObject, listOf } from '../../base/json/value.ts'
import { STOPPED, withinLimit } from '../../model/cap.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { visit } from '../../model/shape/walk.ts'
import { type Field, fieldOf, itemsOf } from './field.ts'
import { checkNpmSource, checkPackages } from './packages.ts'
import { CURRENT_DATE, RULES } from './rules.ts'
import { checkServer, schemaDateOf } from './server.ts'
import { MANIFEST } from './shapes.ts'
import { checkRemote } from './transports.ts'
import { WORDING } from './wording.ts'

/** Whether a value is meant as a registry manifest, however broken. A package.json is not. */
export function looksLikeServerJson(value: unknown): boolean {
  if (!isObject(value)) return false
  const { $schema, name } = value
  if (typeof $schema === 'string' && /server\.schema\.json|modelcontextprotocol\.io\/.*server\.json/.test($schema)) {
    return true
  }
  const holds = (key: string, ...marks: string[]): boolean =>
    listOf(value[key]).some((item) => marks.some((mark) => dig(item, mark) !== undefined))
  if (holds('packages', 'registryType', 'registry_type', 'registry_name', 'transport')) return true
  if (typeof name !== 'string' || 'inputSchema' in value) return false
  const hasLists = holds('remotes', 'type', 'url') || holds('packages', 'identifier')
  return hasLists || (/^[\w-]+\.[\w.-]+\/[\w.-]+$/.test(name) && ('version' in value || 'description' in value))
}

/**
 * Checks a registry manifest against the schema that it names, and against the registry's further rules.
 * `packageJson` is the parsed package.json beside it, where there is one.
 */
export function checkServerJson(value: unknown, packageJson?: unknown): Problem[] {
  const manifest: Field = { value, path: [] }
  const date = schemaDateOf(manifest) ?? CURRENT_DATE
  const structural = withinLimit(visit(MANIFEST, value, { path: [], wording: WORDING, revision: date }))
  if (!isObject(value) || structural.at(-1) === STOPPED) return structural
  const further = withinLimit(
    checkServer(manifest),
    checkPackages(manifest, date),
    itemsOf(fieldOf(manifest, 'remotes')).flatMap((remote) => [...checkRemote(remote)]),
    checkNpmSource(manifest, packageJson),
  )
  // One mistake gives one finding: a value that the schema refuses is not judged again.
  const refusals = structural.filter((problem) => isError(problem) && problem.rule !== RULES.fieldOutdated)
  const refused = new Set(refusals.map(({ path }) => toPointer(path)))
  return [...structural, ...further.filter(({ path }) => !refused.has(toPointer(path)))]
}
