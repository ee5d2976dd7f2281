import { groupBy } from '../../lib/base/collections.ts'
import type { Instance } from '../examples/curl.ts'
import { type Payload, type Route, routesOf } from '../examples/operations.ts'
import type { OpenApiDocument } from '../routes/openapi.ts'
import { assetUrl } from './assets.ts'
import { Layout } from './layout.tsx'
import { Card, Paragraph, Pill, Prose, type View } from './parts/basics.tsx'
import { RouteExampleView } from './reference-example.tsx'
import { TargetsCard, TOKEN_GUIDE, TokensCard } from './reference-guide.tsx'
import { FieldList, FieldsOf, type Schema, schemaAnchor, TypeName } from './reference-schema.tsx'
import { RULES_PATH } from './rule-path.ts'
import type { Tone } from './tones.ts'

type Schemas = Record<string, Schema>

const METHOD_TONES: Record<string, Tone> = { GET: 'pass', POST: 'info', DELETE: 'fail' }

const anchorOf = (text: string): string => text.toLowerCase().replace(/\W+/g, '-').replace(/-$/, '')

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

function OperationView({ route, schemas, instance }: { route: Route; schemas: Schemas; instance: Instance }): View {
  const { method, path, operation } = route
  const { summary, description = '', parameters = [], requestBody, responses, 'x-token': token } = operation
  const anchor = anchorOf(`${method} ${path}`)
  const given = requestBody?.content?.['application/json']?.schema
  const body = schemas[given?.$ref?.split('/').at(-1) ?? ''] ?? given
  const fields = parameters.map((one) => ({
    ...one,
    notes: [`in the ${one.in}`, ...(one.required ? ['required'] : [])],
  }))
  return (
    <details class="disclosure" id={anchor}>
      <summary>
        <Pill tone={METHOD_TONES[method] ?? 'warn'}>{method}</Pill>
        <span class="row">
          <strong class="mono">{path}</strong>
          <span class="muted">{summary}</span>
          {token && <span class="hint token">{TOKEN_GUIDE[token].name}</span>}
        </span>
      </summary>
      <div class="stack">
        <p class="hint">
          Link: <a href={`#${anchor}`}>{`/docs#${anchor}`}</a>
        </p>
        {description.split('\n\n').map((text) => (
          <Paragraph text={text} />
        ))}
        <RouteExampleView route={route} instance={instance} />
        {fields.length > 0 && (
          <div>
            <h3>Parameters</h3>
            <FieldList fields={fields} />
          </div>
        )}
        {body?.properties && (
          <div>
            <h3>JSON body</h3>
            <FieldsOf schema={body} />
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

export function ReferencePage({ document, instance }: { document: OpenApiDocument; instance: Instance }): View {
  const groups = [...groupBy(routesOf(document), ({ operation }) => operation.tags.join(', '))]
  groups.sort(([a], [b]) => Number(a === 'Pages') - Number(b === 'Pages'))
  const schemas = (document.components?.schemas ?? {}) as Schemas
  const names = Object.keys(schemas).sort()
  return (
    // The script is in `head`, since `script` would tell a reader without JavaScript that forms need it.
    <Layout title="API reference" path="/docs" head={<script defer src={assetUrl('reference.js')} />}>
      <div class="hero">
        <h1>API reference</h1>
        <Paragraph text={document.info.description} />
        <p>
          Open a route for a curl line and an example answer, in which lists and long texts are cut short. The code of
          each finding has an entry among the <a href={RULES_PATH}>rules</a>.
        </p>
      </div>
      <div class="columns with-contents reference">
        <nav class="contents" aria-label="Contents">
          {['Tokens', 'Targets', ...groups.map(([tag]) => tag), 'Schemas'].map((title) => (
            <a href={`#${anchorOf(title)}`}>{title}</a>
          ))}
          <a href={RULES_PATH}>Rules</a>
          <a href="/openapi.json">openapi.json</a>
        </nav>
        <div class="stack">
          <TokensCard instance={instance} />
          <TargetsCard />
          {groups.map(([tag, routes]) => (
            <Card id={anchorOf(tag)} title={tag}>
              {routes.map((route) => (
                <OperationView route={route} schemas={schemas} instance={instance} />
              ))}
            </Card>
          ))}
          <Card id="schemas" title="Schemas">
            {names.map((name) => (
              <SchemaView name={name} schema={schemas[name] as Schema} />
            ))}
          </Card>
        </div>
      </div>
    </Layout>
  )
}
