import { examplesOf } from '../../model/rule-example.ts'

// The pieces from which the examples of the tool and provider rules, and their other tests, build tools.

export const text = { type: 'string', description: 'Some text.' }

export function open(properties: object, more: object = {}): object {
  return { type: 'object', properties, ...more }
}

/** An object schema that every strict mode takes. */
export function closed(properties: object, more: object = {}): object {
  return open(properties, { required: Object.keys(properties), additionalProperties: false, ...more })
}

export function tool(fields: object = {}): object {
  return { name: 'find_books', description: 'Finds books.', inputSchema: closed({ title: text }), ...fields }
}

export function numbered(count: number, make: (at: number) => unknown): Record<string, unknown> {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, make(at)]))
}

export function nested(levels: number, leaf: object = text): object {
  let schema = leaf
  for (let level = 0; level < levels; level++) schema = closed({ a: schema })
  return schema
}

export const input = (inputSchema: unknown): object => ({ inputSchema })

/** The fields of a tool with one optional parameter, which is at `TITLE`. */
export const param = (title: unknown, more?: object): object => input(open({ title }, more))

export const TITLE = '/inputSchema/properties/title'

const plainTool = (fields: object): object => tool({ ...param(text), ...fields })

/** An example from the fields of one tool, or from those of each tool in a list. */
export const toolExample = examplesOf<object>((fields) =>
  Array.isArray(fields) ? fields.map(plainTool) : plainTool(fields),
)
