import { objectOf } from '../../base/json/value.ts'
import { listSome, quote } from '../../base/text.ts'
import { isLocalHost, isPlainRemote, parseUrlTemplate } from '../../base/url-template.ts'
import type { Problem } from '../../model/rule.ts'
import { type Field, fieldOf, itemsOf, problemAtField, textOf } from './field.ts'
import { argumentsOf, checkSecretFlags } from './inputs.ts'
import { RULES } from './rules.ts'

const VARIABLE = /\{[^{}]+\}/g

interface Scope {
  remote: boolean
  declared: ReadonlySet<unknown>
  /** Completes "... is not". */
  declaration: string
}

function* checkHttpTransport(transport: Field, { remote, declared, declaration }: Scope): Iterable<Problem> {
  yield* checkSecretFlags(fieldOf(transport, 'headers'))
  const field = fieldOf(transport, 'url')
  const template = textOf(field)
  if (template === undefined) return
  const url = parseUrlTemplate(template, VARIABLE)
  const undeclared = [...new Set(template.match(VARIABLE))].filter((variable) => !declared.has(variable.slice(1, -1)))
  if (undeclared.length > 0) {
    const names = listSome(undeclared.map((variable) => quote(variable)))
    yield problemAtField(
      field,
      RULES.urlVariables,
      `The registry refuses the URL, since ${names} is not ${declaration}.`,
    )
  }
  if (!url) yield problemAtField(field, RULES.transportUrl, 'The URL cannot be parsed, so the registry refuses it.')
  else if (remote && isLocalHost(url)) {
    const refused = /^127\.0\.0\.1$|localhost$/.test(url.hostname)
    const message = `A remote at ${quote(url.hostname)} is on the user's own machine${refused ? ', which the registry refuses' : ''}.`
    yield problemAtField(field, RULES.remoteLocalhost, message, refused ? {} : { severity: 'warning' })
  } else if (remote ? url.protocol === 'http:' : isPlainRemote(url)) {
    const message = `The URL is plain HTTP, so credentials travel unencrypted${remote ? ', and the registry may refuse it' : ''}.`
    yield problemAtField(field, RULES.https, message)
  }
}

export function* checkPackageTransport(entry: Field): Iterable<Problem> {
  const transport = fieldOf(entry, 'transport')
  if (fieldOf(transport, 'type').value === 'stdio') {
    const url = fieldOf(transport, 'url')
    if (url.value) yield problemAtField(url, RULES.transportUrl, 'The registry refuses a URL on a stdio transport.')
    return
  }
  const inputs = [...itemsOf(fieldOf(entry, 'environmentVariables')), ...argumentsOf(entry)]
  yield* checkHttpTransport(transport, {
    remote: false,
    declared: new Set(inputs.flatMap((input) => [fieldOf(input, 'name').value, fieldOf(input, 'valueHint').value])),
    declaration: 'the name of an environment variable or argument of the package, nor a "valueHint"',
  })
}

export function checkRemote(remote: Field): Iterable<Problem> {
  const variables = fieldOf(remote, 'variables').value
  return checkHttpTransport(remote, {
    remote: true,
    declared: new Set(Object.keys(objectOf(variables))),
    declaration: 'declared in the "variables" of this remote',
  })
}
