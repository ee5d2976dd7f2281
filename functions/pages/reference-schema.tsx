import { Paragraph, type View } from './parts/basics.tsx'

/** The keywords of JSON Schema that the reference shows. */
export interface Schema {
  $ref?: string
  type?: string | string[]
  description?: string
  const?: unknown
  enum?: unknown[]
  default?: unknown
  minimum?: number
  maximum?: number
  maxItems?: number
  maxLength?: number
  items?: Schema
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: Schema | boolean
  anyOf?: Schema[]
  oneOf?: Schema[]
  allOf?: Schema[]
}

export interface ReferenceField {
  name: string
  schema: Schema
  description?: string
  /** Such as `required`. */
  notes: string[]
}

export const schemaAnchor = (name: string): string => `schema-${name}`

function branchesOf({ anyOf, oneOf, allOf = [] }: Schema): Schema[] {
  // A reference with a description of its own is written as `allOf` with a branch that says no more.
  return anyOf ?? oneOf ?? allOf.filter(({ $ref, type }) => $ref || type)
}

function valuesOf({ additionalProperties: values, properties }: Schema): Schema | undefined {
  return !properties && typeof values === 'object' && (values.$ref || values.type) ? values : undefined
}

export function TypeName({ schema }: { schema: Schema }): View {
  const name = schema.$ref?.split('/').at(-1)
  if (name) return <a href={`#${schemaAnchor(name)}`}>{name}</a>
  const literals = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  if (literals) return <span>{literals.map((value) => JSON.stringify(value)).join(' | ')}</span>
  const branches = branchesOf(schema)
  if (branches.length > 0) {
    const joint = schema.allOf ? ' & ' : ' | '
    return <span>{branches.flatMap((branch, index) => [index > 0 && joint, <TypeName schema={branch} />])}</span>
  }
  const types = [schema.type ?? 'any'].flat()
  const inner = schema.items ?? valuesOf(schema)
  if (!inner) return <span>{types.join(' | ')}</span>
  return (
    <span>
      {schema.items ? 'array of ' : 'map of '}
      <TypeName schema={inner} />
      {types.includes('null') && ', or null'}
    </span>
  )
}

function limitsOf(schema: Schema): string[] {
  const isRealBound = (bound: number | undefined): boolean => Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER
  const limits = [
    schema.default !== undefined && `default ${JSON.stringify(schema.default)}`,
    isRealBound(schema.minimum) && `from ${schema.minimum}`,
    isRealBound(schema.maximum) && `up to ${schema.maximum}`,
    schema.maxItems !== undefined && `up to ${schema.maxItems} items`,
    schema.maxLength !== undefined && `up to ${schema.maxLength} characters`,
  ]
  return limits.filter((limit) => limit !== false)
}

export function FieldList({ fields }: { fields: ReferenceField[] }): View {
  return (
    <ul class="fields">
      {fields.map(({ name, schema, description = schema.description, notes }) => (
        <li>
          <div class="row">
            <strong class="mono">{name}</strong>
            <span class="type">
              <TypeName schema={schema} />
            </span>
            <span class="hint">{[...notes, ...limitsOf(schema)].join(', ')}</span>
          </div>
          <Paragraph text={description} tone="muted" />
          <FieldsOf schema={schema} />
        </li>
      ))}
    </ul>
  )
}

/** The fields that a schema spells out in place, at any depth. A named schema is a link instead. */
export function FieldsOf({ schema }: { schema: Schema }): View {
  const { properties = {}, required = [] } = schema
  const fields = Object.entries(properties).map(
    ([name, inner]): ReferenceField => ({ name, schema: inner, notes: required.includes(name) ? ['required'] : [] }),
  )
  fields.sort((a, b) => Number(required.includes(b.name)) - Number(required.includes(a.name)))
  const nested = [schema.items ?? valuesOf(schema) ?? [], branchesOf(schema)].flat()
  return (
    <>
      {fields.length > 0 && <FieldList fields={fields} />}
      {nested.map((inner) => (
        <FieldsOf schema={inner} />
      ))}
    </>
  )
}
