import { utf8 } from '../../base/bytes.ts'
import { describeType, dig, isObject, objectOf } from '../../base/json/value.ts'
import { plural, quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, fieldOf, itemsOf, problemAtField, textOf } from './field.ts'
import { CURRENT_DATE, RULES, SCHEMA_DATES, type SchemaDate } from './rules.ts'
import { PUBLISHER_META } from './shapes.ts'
import { checkVersion } from './versions.ts'

const MAX_META_BYTES = 4096
const REPOSITORY_URL = /^https?:\/\/(?:www\.)?(github|gitlab)\.com\/([\w.-]+)\/([\w./-]+)$/

export function schemaDateOf(manifest: Field): SchemaDate | undefined {
  const url = textOf(fieldOf(manifest, '$schema'))
  return SCHEMA_DATES.find((date) => url?.includes(`/schemas/${date}/server.schema.json`))
}

function* checkSchemaUrl(manifest: Field): Iterable<Problem> {
  const field = fieldOf(manifest, '$schema')
  const date = schemaDateOf(manifest)
  if (!date) {
    const message = `"$schema" names none of the schemas that the registry knows (${SCHEMA_DATES.join(', ')}).`
    yield problemAtField(field, RULES.schemaUrl, message)
  } else if (date !== CURRENT_DATE) {
    const message = `Schema ${date} is superseded by ${CURRENT_DATE}. The publisher flags it, and has refused old schemas before.`
    yield problemAtField(field, RULES.schemaOutdated, message)
  }
}

function nameFault(name: string): string | undefined {
  const [namespace = '', server, extra] = name.split('/', 3)
  if (server === undefined || extra !== undefined) return 'must hold exactly one slash'
  if (!/^[a-z\d][a-z\d.-]*[a-z\d]$/i.test(namespace)) {
    return 'needs a namespace of two or more letters, digits, dots and hyphens that starts and ends with a letter or digit'
  }
  if (/^[a-z\d][\w.-]*[a-z\d]$/i.test(server)) return undefined
  return 'needs, after the slash, two or more letters, digits, dots, hyphens and underscores that start and end with a letter or digit'
}

function* checkName(manifest: Field): Iterable<Problem> {
  const field = fieldOf(manifest, 'name')
  const name = textOf(field)
  if (name === undefined) return
  const fault = nameFault(name)
  const claimed = /^io\.github\.([^/]+)\//.exec(name)?.[1]
  const [, forge, owner] = REPOSITORY_URL.exec(textOf(fieldOf(fieldOf(manifest, 'repository'), 'url')) ?? '') ?? []
  if (fault) yield problemAtField(field, RULES.name, `${quote(name)} ${fault}, or the registry refuses it.`)
  else if (!name.slice(0, name.indexOf('/')).includes('.')) {
    const message = `The namespace of ${quote(name)} is no reversed domain, so you cannot prove to the public registry that you own it.`
    yield problemAtField(field, RULES.name, message, { severity: 'info' })
  } else if (forge === 'github' && claimed !== owner && claimed?.toLowerCase() === owner?.toLowerCase()) {
    const message = `The name spells the owner ${quote(claimed)} and the repository URL ${quote(owner)}. The registry compares the namespace with the GitHub account by exact case, and answers 403 if they differ.`
    yield problemAtField(field, RULES.namespaceCase, message)
  }
}

function* checkRepository(repository: Field): Iterable<Problem> {
  const url = fieldOf(repository, 'url')
  const source = textOf(fieldOf(repository, 'source'))
  if (typeof url.value === 'string' && (source === 'github' || source === 'gitlab')) {
    const [, forge, , rest = ''] = REPOSITORY_URL.exec(url.value) ?? []
    if (forge !== source || !/^[^/]+\/?$/.test(rest)) {
      const subgroup = forge === 'gitlab' && source === forge && !rest.includes('/-/')
      const message = `For the source "${source}" the registry expects a URL of the form https://${source}.com/OWNER/REPO.`
      yield problemAtField(url, RULES.repository, message, subgroup ? { severity: 'warning' } : {})
    }
  }
  const subfolder = fieldOf(repository, 'subfolder')
  const segments = textOf(subfolder) ? String(subfolder.value).split('/') : []
  if (segments.some((segment) => !/^(?!\.\.?$)[\w.-]+$/.test(segment))) {
    const message = `${quote(subfolder.value)} is not a clean relative path, so the registry refuses it.`
    const fix =
      'Write it like "packages/server": letters, digits, ".", "_" and "-", with no "." or ".." segment and no slash at either end.'
    yield problemAtField(subfolder, RULES.repository, message, { fix })
  }
}

function* checkDisplay(manifest: Field): Iterable<Problem> {
  const title = fieldOf(manifest, 'title')
  if (textOf(title)?.trim() === '')
    yield problemAtField(title, RULES.title, 'The title is blank, which the registry refuses.')
  const icons = itemsOf(fieldOf(manifest, 'icons')).map((icon) => fieldOf(icon, 'src'))
  for (const link of [fieldOf(manifest, 'websiteUrl'), ...icons]) {
    if (typeof link.value === 'string' && !/^https:\/\/[^/]/i.test(link.value)) {
      const message = `The registry refuses a ${quote(link.path.at(-1))} that is not an HTTPS URL.`
      yield problemAtField(link, RULES.https, message, { severity: 'error' })
    }
  }
}

function* checkMeta({ value: meta, path }: Field): Iterable<Problem> {
  for (const [key, value] of Object.entries(objectOf(meta))) {
    const field = { value, path: [...path, key] }
    if (key !== PUBLISHER_META) {
      yield problemAtField(
        field,
        RULES.metaKeys,
        `The registry drops ${quote(key)}: it keeps only "${PUBLISHER_META}".`,
      )
    } else if (!isObject(value)) {
      yield problemAtField(
        field,
        RULES.schema,
        `"${key}" is ${describeType(value)}, but the registry requires an object.`,
      )
    } else {
      // The registry measures Go's encoding, which spends six bytes on each of these characters.
      const bytes = utf8(JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, '\\u0000')).length
      const message = `The metadata takes ${plural(bytes, 'byte')} as JSON, and the registry refuses more than ${plural(MAX_META_BYTES, 'byte')}.`
      if (bytes > MAX_META_BYTES) yield problemAtField(field, RULES.metaSize, message)
    }
  }
}

function* checkOffer(manifest: Field): Iterable<Problem> {
  const offered = (key: string): boolean => {
    const list = dig(manifest.value, key)
    return Array.isArray(list) ? list.length > 0 : list !== undefined
  }
  if (offered('packages') || offered('remotes')) return
  // The schema names websiteUrl as the place for custom installation steps.
  const documented = fieldOf(manifest, 'websiteUrl').value !== undefined
  const message = 'There is no package and no remote, so no client can install or reach this server.'
  yield problemAtField(manifest, RULES.packagesOrRemotes, message, documented ? { severity: 'warning' } : {})
}

/** The registry's rules for everything but the packages and the remotes. */
export function* checkServer(manifest: Field): Iterable<Problem> {
  yield* checkSchemaUrl(manifest)
  yield* checkName(manifest)
  yield* checkVersion(fieldOf(manifest, 'version'), true)
  yield* checkRepository(fieldOf(manifest, 'repository'))
  yield* checkDisplay(manifest)
  yield* checkMeta(fieldOf(manifest, '_meta'))
  yield* checkOffer(manifest)
}
