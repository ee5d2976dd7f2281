import { readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, resolve, sep } from 'node:path'
import { dig, listOf } from '../../lib/base/json/value.ts'
import { isSecretName } from '../../lib/base/secret-names.ts'
import { quote } from '../../lib/base/text.ts'
import { REFERENCE, variableOf } from '../../lib/rules/client-config/references.ts'
import { UsageError } from '../output.ts'
import type { Environment } from '../stdio/launch.ts'
import type { ClientConfig } from './read.ts'

/** A value that a host would ask its user for, or read from a file, and that we were not given. */
export class MissingValue extends UsageError {}

/** Expands the references of one entry as its host does, and keeps track of them. */
export interface Variables {
  expand(value: unknown): string
  /** The value of an environment variable that a setting names. */
  lookUp(name: string): string | undefined
  /** The variables that had neither a value nor a default. An empty secret is one, since CI gives those to a fork. */
  unset: Set<string>
  /** The name of each variable that was used, by its value. */
  used: Map<string, string>
}

/** Gemini CLI takes a bare `$name` anywhere in a text, and leaves it alone if there is no such variable. */
const GEMINI_REFERENCE = new RegExp(`${REFERENCE.source}|(\\$\\w+)`, 'g')

export function withHome(path: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => homedir())
}

function fileValue(path: string, project: string): string {
  try {
    return readFileSync(resolve(project, withHome(path)), 'utf8').trim()
  } catch {
    throw new MissingValue(`The server needs the file ${quote(path)}, which cannot be read.`)
  }
}

/** `given` is from `--env` and `--env-file`, and comes before our own environment. */
export function variablesOf({ format, project, inputs, hostVariables }: ClientConfig, given: Environment): Variables {
  const [unset, used] = [new Set<string>(), new Map<string, string>()]
  const places = {
    workspaceFolder: project,
    workspaceFolderBasename: basename(project),
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  }

  function noted(name: string, value: unknown): string | undefined {
    if (typeof value !== 'string') return undefined
    used.set(value, name)
    return value
  }
  const lookUp = (name: string): string | undefined =>
    noted(name, dig(given, name) ?? dig(hostVariables, name) ?? dig(process.env, name))

  function inputValue(id: string): string {
    const declared = listOf(inputs).find((input) => dig(input, 'id') === id)
    const value = noted(id, dig(given, id) ?? dig(declared, 'default'))
    if (value !== undefined) return value
    throw new MissingValue(`The server needs the input ${quote(id)}. Give it with --env ${id}=VALUE.`)
  }

  function expandReference(reference: string): string {
    if (!format.variables?.test(reference)) return reference
    const inner = reference.replace(/^\$?\{?|\}$/g, '')
    if (Object.hasOwn(places, inner)) return places[inner as keyof typeof places]
    if (inner.startsWith('input:')) return inputValue(inner.slice('input:'.length))
    if (inner.startsWith('file:')) return fileValue(inner.slice('file:'.length), project)
    const name = variableOf(reference)
    const fallback = /:-(.*)$/.exec(inner)?.[1]
    const value = name === undefined ? noted(inner, dig(given, inner)) : lookUp(name)
    if (name !== undefined && fallback !== undefined) return value || fallback
    if (value === undefined || (value === '' && isSecretName(name ?? inner))) unset.add(name ?? inner)
    return value ?? (name !== undefined && inner.startsWith('env:') ? '' : reference)
  }

  function expand(value: unknown): string {
    if (format.host !== 'gemini-cli') return String(value).replace(REFERENCE, expandReference)
    return String(value).replace(GEMINI_REFERENCE, (reference, bare?: string) =>
      bare ? (lookUp(bare.slice(1)) ?? bare) : expandReference(reference),
    )
  }

  return { expand, lookUp, unset, used }
}
