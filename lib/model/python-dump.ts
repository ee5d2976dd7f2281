import type { Path } from '../base/json/path.ts'
import { dig, isObject, type JsonObject, objectsOf } from '../base/json/value.ts'

// Pydantic's `model_dump()` writes null for each absent field, and uses Python's names for the fields.

export const PYTHON_DUMP_FIX = 'Save the list with model_dump(mode="json", by_alias=True, exclude_none=True).'

const OPTIONAL_FIELDS = ['title', 'description', 'outputSchema', 'icons', 'annotations', 'execution', '_meta']
const WITH_FIELDS = ['annotations', 'execution', 'icons']

function wireName(key: string): string {
  return key === 'meta' ? '_meta' : key.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase())
}

function nullFieldsOf(tool: JsonObject): string[] {
  return Object.keys(tool).filter((key) => tool[key] === null && OPTIONAL_FIELDS.includes(wireName(key)))
}

/** One null may be a slip of the author's. A dump has several in one tool, or else `annotations` in every tool. */
function isDump(tools: readonly JsonObject[]): boolean {
  const hasSeveral = (tool: JsonObject): boolean => tool.meta === null || nullFieldsOf(tool).length > 1
  if (tools.some(hasSeveral)) return true
  const isUnset = ({ annotations }: JsonObject): boolean =>
    annotations === null ||
    (isObject(annotations) && Object.values(annotations).filter((value) => value === null).length > 1)
  return tools.every((tool) => 'annotations' in tool) && tools.some(isUnset)
}

/** Schemas and `_meta` are plain dictionaries, in which a null is the server's own, so they stay as they are. */
function asSent(model: unknown): unknown {
  if (Array.isArray(model)) return model.map(asSent)
  if (!isObject(model)) return model
  const fields = Object.entries(model).filter(([, value]) => value !== null)
  return Object.fromEntries(
    fields.map(([key, value]) => [wireName(key), WITH_FIELDS.includes(key) ? asSent(value) : value]),
  )
}

/** The tools as their server sent them, if they are a Python client's dump. */
export function toolsOfPythonDump(tools: readonly unknown[]): unknown[] | undefined {
  return isDump(objectsOf(tools)) ? tools.map(asSent) : undefined
}

/** The place in the dump that a path into the tools as they were sent stands for. */
export function pathInDump(dump: readonly unknown[], path: Path): Path {
  let holder: unknown = dump
  return path.map((step) => {
    const keys = isObject(holder) && !Object.hasOwn(holder, step) ? Object.keys(holder) : []
    const written = keys.find((key) => wireName(key) === step) ?? step
    holder = dig(holder, written)
    return written
  })
}
