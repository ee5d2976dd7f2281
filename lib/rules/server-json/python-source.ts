import { dig, stringOrNull } from '../../base/json/value.ts'
import { parseToml } from '../../base/parse/toml.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, fieldOf, hasPlaceholder, itemsOf, problemAtField, textOf } from './field.ts'
import { RULES } from './rules.ts'

/** The text of a file, by its path from the manifest's folder. Undefined if it cannot be read. */
export type ReadBeside = (path: string) => string | undefined

/** PyPI takes names that differ only in case and separators for one project. */
function normalised(name: unknown): string | undefined {
  return stringOrNull(name)
    ?.toLowerCase()
    .replace(/[-_.]+/g, '-')
}

/** Looks for the server's name in the README of the Python project beside the manifest, if that is one of its packages. */
export function* checkPythonSource(manifest: Field, readBeside: ReadBeside): Iterable<Problem> {
  const name = fieldOf(manifest, 'name')
  const serverName = textOf(name)
  const entries = itemsOf(fieldOf(manifest, 'packages')).filter((one) => fieldOf(one, 'registryType').value === 'pypi')
  if (entries.length === 0 || !serverName || hasPlaceholder(serverName)) return
  const parsed = parseToml(readBeside('pyproject.toml') ?? '')
  const project = parsed.ok ? dig(parsed.document.value, 'project') : undefined
  const projectName = normalised(dig(project, 'name'))
  if (!projectName || !entries.some((one) => normalised(fieldOf(one, 'identifier').value) === projectName)) return
  const file = stringOrNull(dig(project, 'readme')) ?? stringOrNull(dig(project, 'readme', 'file'))
  const readme = file === null ? undefined : readBeside(file)
  const line = `mcp-name: ${serverName}`
  if (readme === undefined || readme.includes(line)) return
  const message = `${quote(file)} does not hold ${quote(line, 220)}. Unless the release adds it, the registry refuses the PyPI package.`
  yield problemAtField(name, RULES.readmeName, message)
}
