import { type Path, toLocation } from '../../base/json/path.ts'
import { describeType, dig, isObject, type JsonObject, listOf } from '../../base/json/value.ts'
import { quote } from '../../base/text.ts'
import { LATEST_LEGACY, specUrl } from '../../model/revisions.ts'
import { defineRules, type Hit } from '../../model/rule.ts'
import { brief } from '../schema/validity.ts'
import { LEGACY_REVISIONS, LOSES_LIST, type ToolSubject } from './subject.ts'

type FieldTypes = Record<string, string>

const TOOL_FIELDS: FieldTypes = {
  title: 'a string',
  description: 'a string',
  annotations: 'an object',
  execution: 'an object',
  icons: 'an array',
  _meta: 'an object',
}
const ANNOTATION_FIELDS: FieldTypes = {
  title: 'a string',
  readOnlyHint: 'a boolean',
  destructiveHint: 'a boolean',
  idempotentHint: 'a boolean',
  openWorldHint: 'a boolean',
}

const TASK_SUPPORT: readonly unknown[] = ['forbidden', 'optional', 'required']

function wrongType(path: Path, value: unknown, expected: string): Hit {
  return { path, message: `${toLocation(path)} is ${brief(value)}, but must be ${expected}. ${LOSES_LIST}` }
}

function wrongTypes(holder: JsonObject, fields: FieldTypes, ...path: Path): Hit[] {
  return Object.entries(fields)
    .filter(([field, type]) => holder[field] !== undefined && describeType(holder[field]) !== type)
    .map(([field, type]) => wrongType([...path, field], holder[field], type))
}

function* wrongIconTypes(icon: unknown, ...path: Path): Iterable<Hit> {
  if (!isObject(icon)) return yield wrongType(path, icon, 'an object')
  const { src, sizes, theme } = icon
  if (typeof src !== 'string') yield wrongType([...path, 'src'], src, 'a string')
  yield* wrongTypes(icon, { mimeType: 'a string', sizes: 'an array' }, ...path)
  if (Array.isArray(sizes) && sizes.some((size) => typeof size !== 'string')) {
    yield wrongType([...path, 'sizes'], sizes, 'a list of strings such as "48x48"')
  }
  if (theme !== undefined && theme !== 'light' && theme !== 'dark') {
    yield wrongType([...path, 'theme'], theme, '"light" or "dark"')
  }
}

/** Whether an icon shows, by its type or its address, that it is neither PNG nor JPEG. */
function isOptionalFormat(icon: unknown): boolean {
  const [mimeType, src] = [dig(icon, 'mimeType'), dig(icon, 'src')]
  if (typeof mimeType === 'string') return !/^image\/(?:png|jpe?g)\b/i.test(mimeType)
  return typeof src === 'string' && /^data:(?!image\/(?:png|jpe?g)\b)|\.(?:svg|webp|gif|ico|avif)(?:[?#]|$)/i.test(src)
}

export const FIELD_RULES = defineRules(
  { family: 'tool', severity: 'error', source: specUrl(LATEST_LEGACY, 'basic#icons') },
  {
    fieldType: {
      code: 'tool/field-type',
      title: 'A field of a tool has the wrong type',
      source: specUrl(LATEST_LEGACY, 'schema#tool'),
      fix: 'Give the field the type that the message names. Leave out a field that has no value; do not send null.',
      *check({ tool }: ToolSubject) {
        yield* wrongTypes(tool, TOOL_FIELDS)
        if (isObject(tool.annotations)) yield* wrongTypes(tool.annotations, ANNOTATION_FIELDS, 'annotations')
        for (const [index, icon] of listOf(tool.icons).entries()) yield* wrongIconTypes(icon, 'icons', index)
      },
    },
    executionTasksupportEnum: {
      code: 'tool/execution-tasksupport-enum',
      title: 'execution.taskSupport has an unknown value',
      source: specUrl(LATEST_LEGACY, 'basic/utilities/tasks'),
      fix: 'Use "forbidden", "optional" or "required", or leave it out.',
      revisions: LEGACY_REVISIONS,
      *check({ tool }: ToolSubject) {
        const value = dig(tool, 'execution', 'taskSupport')
        if (value === undefined || TASK_SUPPORT.includes(value)) return
        yield wrongType(['execution', 'taskSupport'], value, '"forbidden", "optional" or "required"')
      },
    },
    iconMime: {
      code: 'tool/icon-mime',
      severity: 'info',
      title: 'No icon is a PNG or a JPEG',
      fix: 'Add a PNG or JPEG icon beside the others.',
      aggregate: true,
      *check({ tool }: ToolSubject) {
        const icons = listOf(tool.icons)
        if (icons.length === 0 || !icons.every(isOptionalFormat)) return
        yield { path: ['icons'], message: 'No icon is a PNG or a JPEG, the only formats that every client must show.' }
      },
    },
    iconSource: {
      code: 'tool/icon-source',
      severity: 'warning',
      title: "An icon's address is not one that clients load",
      fix: 'Use a full https: URL or a data: URI.',
      *check({ tool }: ToolSubject) {
        for (const [index, icon] of listOf(tool.icons).entries()) {
          const src = dig(icon, 'src')
          if (typeof src !== 'string' || /^(?:https?:\/\/|data:)/i.test(src)) continue
          const message = `The icon's address ${quote(src)} is neither a web URL nor a data: URI, so clients must refuse it.`
          yield { path: ['icons', index, 'src'], message }
        }
      },
    },
  },
)
