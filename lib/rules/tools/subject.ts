import { isObject, type JsonObject } from '../../base/json/value.ts'
import { LATEST_LEGACY, REVISIONS, type Revision, specUrl } from '../../model/revisions.ts'
import { type SchemaTree, walkSchema } from '../schema/walk.ts'

export type SchemaField = 'inputSchema' | 'outputSchema'

/** A tool definition as the rules see it. A hit's path starts inside the definition. */
export interface ToolSubject {
  tool: JsonObject
  /** Absent unless it is a string with something in it. */
  name?: string
  revision: Revision
  inputSchema?: SchemaTree
  outputSchema?: SchemaTree
  /** Those of the two that it has. */
  schemas: [SchemaField, SchemaTree][]
}

export const TOOLS_SPEC = specUrl(LATEST_LEGACY, 'server/tools')
export const LEGACY_REVISIONS = REVISIONS.filter((revision) => revision <= LATEST_LEGACY)
export const LOSES_LIST = 'Clients built on the official SDKs refuse the whole tool list.'

export function toSubject(tool: JsonObject, revision: Revision): ToolSubject {
  const name = typeof tool.name === 'string' && tool.name.trim() ? tool.name : undefined
  const subject: ToolSubject = { tool, name, revision, schemas: [] }
  for (const field of ['inputSchema', 'outputSchema'] as const) {
    const schema = tool[field]
    if (!isObject(schema)) continue
    const tree = walkSchema(schema)
    subject[field] = tree
    subject.schemas.push([field, tree])
  }
  return subject
}
