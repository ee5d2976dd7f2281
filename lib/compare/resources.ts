import { type JsonObject, stringOrNull } from '../base/json/value.ts'
import { type Draft, valueDraft } from './change.ts'
import type { ListJudge } from './lists.ts'
import { compareDescriptions, compareMetadata } from './metadata.ts'
import type { SubjectType } from './types.ts'

/** `size` follows the content, which is meant to change. */
const JUDGED_FIELDS = ['uri', 'uriTemplate', 'title', 'description', 'mimeType', 'size']

function compareResources(before: JsonObject, after: JsonObject): Draft[] {
  const [was, is] = [stringOrNull(before.mimeType), stringOrNull(after.mimeType)]
  return [
    ...compareDescriptions(before, after),
    ...(was === is ? [] : [valueDraft('mime-type-changed', 'mimeType', 'the MIME type', was, is)]),
    ...compareMetadata([], before, after, JUDGED_FIELDS),
  ]
}

function judgeOf(subjectType: SubjectType, noun: 'resource' | 'resource-template'): ListJudge {
  const added = { kind: `${noun}-added`, text: 'it was added' } as const
  return { subjectType, removed: `${noun}-removed`, added: () => added, modified: compareResources }
}

export const RESOURCES = judgeOf('resource', 'resource')
export const RESOURCE_TEMPLATES = judgeOf('resourceTemplate', 'resource-template')
