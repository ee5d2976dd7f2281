import compactJson from 'json-stringify-pretty-compact'
import { curlExample, type Instance, onInstance } from '../examples/curl.ts'
import { exampleIn, type Route, successOf } from '../examples/operations.ts'
import { VARIABLES } from '../examples/samples.ts'
import { Prose, Snippet, type View } from './parts/basics.tsx'
import { tokenInVariable } from './reference-guide.tsx'

const MAX_LINE_LENGTH = 100

export function RouteExampleView({ route, instance }: { route: Route; instance: Instance }): View {
  const { line, needs } = curlExample(route, instance)
  const [status, payload] = successOf(route.operation)
  const { type, value = '(no body)' } = exampleIn(payload) ?? {}
  const answer = typeof value === 'string' ? value : compactJson(value, { maxLength: MAX_LINE_LENGTH })
  const settings = needs.map((name) => `\`${name}\` to ${VARIABLES[name]?.about ?? tokenInVariable(name)}`)
  return (
    <>
      <Snippet label="Example request" text={line} copy />
      {settings.length > 0 && (
        <p class="hint">
          <Prose text={`First set ${settings.join(', and ')}.`} />
        </p>
      )}
      <Snippet label={`Example answer: ${status}${type ? `, ${type}` : ''}`} text={onInstance(answer, instance)} />
    </>
  )
}
