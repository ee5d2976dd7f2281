import { dig } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, fieldOf, itemsOf, problemAtField, RELEASE_PLACEHOLDER, textOf } from './field.ts'
import { argumentsOf, checkArgument, checkSecretFlags } from './inputs.ts'
import { RULES, type SchemaDate } from './rules.ts'
import { checkPackageTransport } from './transports.ts'
import { checkVersion, versionsDiffer } from './versions.ts'

interface PackageType {
  /** How sure it is that the registry demands a version. */
  needsVersion?: 'error' | 'warning'
  forbids?: readonly string[]
  /** The names of the domains that host this type in public. */
  domains?: readonly string[]
  /** The registry compares `registryBaseUrl` letter for letter with an HTTPS origin. */
  isBareOrigin?: boolean
}

const PACKAGE_TYPES: Record<string, PackageType> = {
  npm: { needsVersion: 'error', forbids: ['fileSha256'], domains: ['npmjs'], isBareOrigin: true },
  pypi: { needsVersion: 'error', forbids: ['fileSha256'], domains: ['pypi'], isBareOrigin: true },
  nuget: { needsVersion: 'error', forbids: ['fileSha256'], domains: ['nuget'] },
  cargo: { needsVersion: 'warning', forbids: ['fileSha256'], domains: ['crates'], isBareOrigin: true },
  oci: { forbids: ['version', 'registryBaseUrl', 'fileSha256'] },
  mcpb: { forbids: ['registryBaseUrl'] },
}

const IMAGE_DOMAINS = ['docker', 'ghcr', 'quay', 'pkg', 'azurecr', 'microsoft']
const RELEASE_ASSET =
  /^https:\/\/(www\.)?(github\.com\/[^/]+\/[^/]+\/releases\/download\/[^/]+\/.|gitlab\.com\/.+\/-\/(releases|package_files)\/.)/i
const PYTHON_PROJECT = /^[a-z\d](?:[\w.-]*[a-z\d])?$/i
const MAX_PACKAGES = 16
/** Before this schema, every package had a `version`, and an image's host stood in `registryBaseUrl`. */
const FIELDS_BY_TYPE_SINCE: SchemaDate = '2025-10-11'

function domainName(hostname: string): string {
  return hostname.split('.').at(-2) ?? hostname
}

function* checkFieldsOfType(entry: Field, type: string, date: SchemaDate): Iterable<Problem> {
  const { needsVersion, forbids = [], domains, isBareOrigin } = (dig(PACKAGE_TYPES, type) ?? {}) as PackageType
  const version = fieldOf(entry, 'version')
  if (needsVersion && version.value === undefined) {
    const message = `"version" is missing, and the registry needs it to find the ${type} package.`
    yield problemAtField(version, RULES.packageVersion, message, { severity: needsVersion })
  }
  for (const key of forbids) {
    const field = fieldOf(entry, key)
    if (field.value === undefined) continue
    const wasRight = date < FIELDS_BY_TYPE_SINCE
    const message = `The registry refuses "${key}" on ${type} packages${wasRight ? `, though schema ${date} allowed it` : ''}.`
    const fix =
      type === 'oci'
        ? 'Remove it, and write the whole image reference in "identifier": HOST/OWNER/IMAGE:TAG.'
        : undefined
    yield problemAtField(field, wasRight ? RULES.fieldOutdated : RULES.forbiddenField, message, { fix })
  }
  const base = fieldOf(entry, 'registryBaseUrl')
  const hostname = URL.canParse(textOf(base) ?? '') ? new URL(String(base.value)).hostname : undefined
  if (domains && hostname && (!domains.includes(domainName(hostname)) || /(^|\.)test\./.test(hostname))) {
    const message = `${quote(hostname)} is not the official public host of ${type} packages, and the registry takes no other.`
    yield problemAtField(base, RULES.registryHost, message)
  } else if (isBareOrigin && hostname && base.value !== `https://${hostname}`) {
    const message = `The registry takes the address of ${type} packages only as HTTPS and a host, with no path or final slash.`
    yield problemAtField(base, RULES.registryHost, message, {
      fix: 'Leave "registryBaseUrl" out, since it has a default.',
    })
  }
}

function* checkIdentifier(field: Field, type: string): Iterable<Problem> {
  const identifier = textOf(field)?.replace(RELEASE_PLACEHOLDER, 'placeholder')
  if (!identifier) return
  if (identifier.includes(' ')) {
    yield problemAtField(field, RULES.identifier, `${quote(field.value)} holds a space, which the registry refuses.`)
  } else if (type === 'pypi' && !PYTHON_PROJECT.test(identifier)) {
    const message = `${quote(field.value)} is not the name of a PyPI project, so the registry cannot look it up.`
    yield problemAtField(field, RULES.identifier, message, {
      fix: 'Give the name alone, without extras, a version or a URL.',
    })
  } else if (type === 'mcpb' && identifier !== 'placeholder') {
    if (!RELEASE_ASSET.test(identifier)) {
      const message = 'The registry takes MCPB files only from HTTPS URLs of GitHub or GitLab releases.'
      yield problemAtField(field, RULES.mcpbUrl, message)
    } else if (!/mcp/i.test(identifier)) {
      yield problemAtField(field, RULES.mcpbUrl, 'The registry refuses an MCPB URL that does not contain "mcp".')
    }
  } else if (type === 'oci') {
    const [first = '', rest] = identifier.split('/', 2)
    if (rest !== undefined && /[.:]|^localhost$/.test(first) && !IMAGE_DOMAINS.includes(domainName(first))) {
      const message = `${quote(first)} is not among the public image hosts that the registry is known to take.`
      const fix = "Push the image to Docker Hub or to GitHub's container registry."
      yield problemAtField(field, RULES.registryHost, message, { severity: 'warning', fix })
    }
  }
}

function* checkPackage(entry: Field, serverVersion: unknown, date: SchemaDate): Iterable<Problem> {
  const type = textOf(fieldOf(entry, 'registryType')) ?? ''
  yield* checkIdentifier(fieldOf(entry, 'identifier'), type)
  yield* checkFieldsOfType(entry, type, date)
  const sha = fieldOf(entry, 'fileSha256')
  if (type === 'mcpb' && sha.value === undefined) {
    yield problemAtField(sha, RULES.sha, '"fileSha256" is missing, and the registry requires it of an MCPB package.')
  }
  const version = fieldOf(entry, 'version')
  yield* checkVersion(version, false)
  if (versionsDiffer(version.value, serverVersion)) {
    const message = `The package is at ${quote(version.value)} and the server at ${quote(serverVersion)}, which the registry allows.`
    yield problemAtField(version, RULES.versionMatches, message)
  }
  yield* checkPackageTransport(entry)
  for (const argument of argumentsOf(entry)) yield* checkArgument(argument)
  yield* checkSecretFlags(fieldOf(entry, 'environmentVariables'))
}

export function* checkPackages(manifest: Field, date: SchemaDate): Iterable<Problem> {
  const packages = fieldOf(manifest, 'packages')
  const distinct = new Set<string>()
  for (const entry of itemsOf(packages)) {
    yield* checkPackage(entry, fieldOf(manifest, 'version').value, date)
    distinct.add(['registryType', 'identifier', 'version'].map((key) => textOf(fieldOf(entry, key))).join(' '))
  }
  if (distinct.size > MAX_PACKAGES) {
    const message = `There are ${distinct.size} distinct packages, and the registry may refuse more than ${MAX_PACKAGES}.`
    yield problemAtField(packages, RULES.packageCount, message)
  }
}

/** Compares the manifest with the package.json beside it, if that is the source of one of its npm packages. */
export function* checkNpmSource(manifest: Field, packageJson: unknown): Iterable<Problem> {
  const [packageName, mcpName, sourceVersion] = ['name', 'mcpName', 'version'].map((key) => dig(packageJson, key))
  const entry = itemsOf(fieldOf(manifest, 'packages')).find(
    (one) => fieldOf(one, 'registryType').value === 'npm' && fieldOf(one, 'identifier').value === packageName,
  )
  if (!entry || packageName === undefined) return
  const name = fieldOf(manifest, 'name')
  if (mcpName === undefined) {
    const message = 'package.json has no "mcpName". Unless the release adds it, the registry refuses the package.'
    yield problemAtField(name, RULES.mcpName, message, { severity: 'warning' })
  } else if (mcpName !== name.value) {
    const message = `package.json has the "mcpName" ${quote(mcpName)}, and the registry requires it to equal this name, case included.`
    yield problemAtField(name, RULES.mcpName, message)
  }
  const version = fieldOf(entry, 'version')
  if (versionsDiffer(version.value, sourceVersion)) {
    const message = `The package is at ${quote(version.value)} here, and at ${quote(sourceVersion)} in package.json.`
    yield problemAtField(version, RULES.versionMatches, message)
  }
}
