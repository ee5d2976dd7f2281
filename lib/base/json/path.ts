import { clip, percentDecoded } from '../text.ts'
import { dig } from './value.ts'

export type Path = readonly (string | number)[]

/** `['a/b', 0]` gives `/a~1b/0`. */
export function toPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('')
}

/** `['accepts', 1, 'payTo']` gives `accepts[1].payTo`, and with the root `$`, `$.accepts[1].payTo`. */
export function toLocation(path: Path, root = ''): string {
  return path.reduce<string>((text, key) => {
    if (typeof key === 'number') return `${text}[${key}]`
    if (!/^[A-Za-z_$][\w$]*$/.test(key)) return `${text}[${JSON.stringify(key)}]`
    return text ? `${text}.${key}` : key
  }, root)
}

/** A path that is cheap to print. One huge key may stand above thousands of problems. */
export function shortened(path: Path): Path {
  return path.map((key) => (typeof key === 'string' ? clip(key, 256) : key))
}

/** The path that a `$ref` such as `#/$defs/a%20b` names, or undefined if it is no local pointer. */
function localRefPath(ref: string): string[] | undefined {
  if (ref !== '#' && !ref.startsWith('#/')) return undefined
  // Generators often leave a literal % unescaped.
  return percentDecoded(ref.slice(1))
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
}

export function resolveLocalRef(root: unknown, ref: string): unknown {
  const path = localRefPath(ref)
  return path && dig(root, ...path)
}
