import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, isAbsolute, resolve, sep } from 'node:path'
import { pathToFileURL } from 'node:url'
import { anyOfPattern } from '../../lib/base/text.ts'
import type { Launch } from '../stdio/launch.ts'

/** The ways in which a server may write a path. */
function spellingsOf(path: string): string[] {
  const paths = [resolve(path), ...(existsSync(path) ? [realpathSync(path)] : [])]
  return paths
    .filter((one) => dirname(one) !== one)
    .flatMap((one) => [one, one.replaceAll(sep, '/'), pathToFileURL(one).pathname])
}

/** Gives a function that puts a placeholder for this machine's paths, so that a lock is the same on every machine. */
export function localPathMasker(project: string, launch?: Launch): (text: string) => string {
  const words = launch ? [launch.command, launch.cwd ?? '', ...launch.args, ...Object.values(launch.env)] : []
  const given = words
    .map((word) => word.replace(/^-[\w-]+=/, ''))
    .filter((word) => isAbsolute(word) && existsSync(word) && !(resolve(word) + sep).startsWith(project + sep))
  const places: [path: string, placeholder: string][] = [
    [homedir(), '<home>'],
    ...given.map((path): [string, string] => [path, '<path>']),
    [project, '<project>'],
  ]
  const placeholders = new Map(places.flatMap(([path, name]) => spellingsOf(path).map((one) => [one, name] as const)))
  const longestFirst = [...placeholders.keys()].sort((a, b) => b.length - a.length)
  const anyPath = new RegExp(`(?<![\\w.>-])${anyOfPattern(longestFirst)}(?![\\w-])`, 'g')
  return (text) => text.replace(anyPath, (path) => placeholders.get(path) ?? path)
}
