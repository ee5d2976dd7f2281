import { toPointer } from '../../base/json/path.ts'
import { isObject } from '../../base/json/value.ts'
import { STOPPED, withinLimit } from '../../model/cap.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { visit } from '../../model/shape/walk.ts'
import { type Field, fieldOf, itemsOf } from './field.ts'
import { isRegistrysOwn, manifestsIn } from './manifests.ts'
import { checkNpmSource, checkPackages } from './packages.ts'
import { checkPythonSource, type ReadBeside } from './python-source.ts'
import { CURRENT_DATE, RULES } from './rules.ts'
import { checkServer, schemaDateOf } from './server.ts'
import { MANIFEST } from './shapes.ts'
import { checkRemote } from './transports.ts'
import { WORDING } from './wording.ts'

export { looksLikeServerJson } from './manifests.ts'

function checkManifest(manifest: Field, packageJson: unknown, readBeside?: ReadBeside): Problem[] {
  const { value, path } = manifest
  const date = schemaDateOf(manifest) ?? CURRENT_DATE
  const structural = withinLimit(visit(MANIFEST, value, { path, wording: WORDING, revision: date }))
  if (!isObject(value) || structural.at(-1) === STOPPED) return structural
  const further = withinLimit(
    checkServer(manifest),
    checkPackages(manifest, date),
    itemsOf(fieldOf(manifest, 'remotes')).flatMap((remote) => [...checkRemote(remote)]),
    checkNpmSource(manifest, packageJson),
    readBeside ? checkPythonSource(manifest, readBeside) : [],
  )
  // One mistake gives one finding: a value that the schema refuses is not judged again.
  const refusals = structural.filter((problem) => isError(problem) && problem.rule !== RULES.fieldOutdated)
  const refused = new Set(refusals.map(({ path }) => toPointer(path)))
  return [...structural, ...further.filter(({ path }) => !refused.has(toPointer(path)))]
}

/**
 * Checks a registry manifest, or each in a reply of the registry, against the schema that it names and against the
 * registry's further rules. `packageJson` is the parsed package.json beside it, where there is one.
 */
export function checkServerJson(value: unknown, packageJson?: unknown, readBeside?: ReadBeside): Problem[] {
  const manifests = manifestsIn(value)
  if (manifests[0]?.path.length === 0) return checkManifest(manifests[0], packageJson, readBeside)
  // The files beside a saved reply are not the sources of its servers.
  function* ofEach(): Iterable<Problem> {
    for (const manifest of manifests) {
      yield* checkManifest(manifest, undefined).filter(({ path }) => !isRegistrysOwn(path.slice(manifest.path.length)))
    }
  }
  return withinLimit(ofEach())
}
