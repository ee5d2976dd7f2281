import { groupBy } from '../../lib/base/collections.ts'
import type { OpenApiDocument } from '../routes/openapi.ts'
import { Layout } from './layout.tsx'
import { Card, Paragraph, Pill, Prose, type View } from './parts/basics.tsx'
import { FieldList, FieldsOf, type Schema, schemaAnchor, TypeName } from './reference-schema.tsx'
import type { Tone } from './tones.ts'

interface Payload {
  description?: string
  content?: Record<string, { schema: Schema }>
}

/** An operation as `addRoute` describes it, with its method and path. */
interface Operation {
  method: string
  path: string
  tags: string[]
  summary: string
  description?: string
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema: Schema }[]
  requestBody?: Payload
  responses: Record<string, Payload>
}

type Schemas = Record<string, Schema>

const METHOD_TONES: Record<string, Tone> = { get: 'pass', post: 'info', delete: 'fail' }

const anchorOf = (text: string): string => text.toLowerCase().replace(/\W+/g, '-').replace(/-$/, '')

function operationsOf({ paths = {} }: OpenApiDocument): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  )
}

function Answer({ status, payload: { description = '', content = {} } }: { status: string; payload: Payload }): View {
  return (
    <li>
      <div class="row">
        <strong class="mono">{status === 'default' ? 'Otherwise' : status}</strong>
        <span>
          <Prose text={description} />
        </span>
      </div>
      {Object.entries(content).map(([type, { schema }]) => (
        <>
          <p class="type">
            {`${type}: `}
            <TypeName schema={schema} />
          </p>
          <FieldsOf schema={schema} />
        </>
      ))}
    </li>
  )
}

function OperationView({ operation, schemas }: { operation: Operation; schemas: Schemas }): View {
  const { method, path, summary, description = '', parameters = [], requestBody, responses } = operation
  const body = requestBody?.content?.['application/json']?.schema
  const fields = parameters.map((one) => ({
    ...one,
    notes: [`in the ${one.in}`, ...(one.required ? ['required'] : [])],
  }))
  return (
    <details class="disclosure" id={anchorOf(`${method} ${path}`)}>
      <summary>
        <Pill tone={METHOD_TONES[method] ?? 'warn'}>{method.toUpperCase()}</Pill>
        <span class="row">
          <strong class="mono">{path}</strong>
          <span class="muted">{summary}</span>
        </span>
      </summary>
      <div class="stack">
        {description.split('\n\n').map((text) => (
          <Paragraph text={text} />
        ))}
        {fields.length > 0 && (
          <div>
            <h3>Parameters</h3>
            <FieldList fields={fields} />
          </div>
        )}
        {body && (
          <div>
            <h3>JSON body</h3>
            <FieldsOf schema={schemas[body.$ref?.split('/').at(-1) ?? ''] ?? body} />
          </div>
        )}
        <div>
          <h3>Responses</h3>
          <ul class="fields">
            {Object.entries(responses).map(([status, payload]) => (
              <Answer status={status} payload={payload} />
            ))}
          </ul>
        </div>
      </div>
    </details>
  )
}

/** The anchor is inside, since a browser opens the `details` around the target of a link. */
function SchemaView({ name, schema }: { name: string; schema: Schema }): View {
  return (
    <details class="disclosure">
      <summary>
        <strong class="mono">{name}</strong>
      </summary>
      <div class="stack" id={schemaAnchor(name)}>
        <Paragraph text={schema.description} />
        {!schema.properties && (
          <p class="type">
            <TypeName schema={schema} />
          </p>
        )}
        <FieldsOf schema={schema} />
      </div>
    </details>
  )
}

export function ReferencePage({ document }: { document: OpenApiDocument }): View {
  const groups = [...groupBy(operationsOf(document), ({ tags }) => tags.join(', '))]
  const schemas = (document.components?.schemas ?? {}) as Schemas
  const names = Object.keys(schemas).sort()
  return (
    <Layout title="API reference" path="/docs">
      <div class="hero">
        <h1>API reference</h1>
        <Paragraph text={document.info.description} />
      </div>
      <div class="columns with-contents">
        <nav class="contents" aria-label="Contents">
          {[...groups.map(([tag]) => tag), 'Schemas'].map((title) => (
            <a href={`#${anchorOf(title)}`}>{title}</a>
          ))}
          <a href="/openapi.json">openapi.json</a>
        </nav>
        <div class="stack">
          {groups.map(([tag, operations]) => (
            <div id={anchorOf(tag)}>
              <Card title={tag}>
                {operations.map((operation) => (
                  <OperationView operation={operation} schemas={schemas} />
                ))}
              </Card>
            </div>
          ))}
          <div id="schemas">
            <Card title="Schemas">
              {names.map((name) => (
                <SchemaView name={name} schema={schemas[name] as Schema} />
              ))}
            </Card>
          </div>
        </div>
      </div>
    </Layout>
  )
}
