import { type JsonObject, stringOrNull } from '../base/json/value.ts'
import { type Draft, valueDraft } from './change.ts'
import type { ListJudge } from './lists.ts'
import { compareDescriptions, compareMetadata } from './metadata.ts'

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

export const RESOURCES: ListJudge = {
  subjectType: 'resource',
  removed: 'resource-removed',
  added: () => ({ kind: 'resource-added', text: 'it was added' }),
  modified: compareResources,
}

export const RESOURCE_TEMPLATES: ListJudge = {
  subjectType: 'resourceTemplate',
  removed: 'resource-template-removed',
  added: () => ({ kind: 'resource-template-added', text: 'it was added' }),
  modified: compareResources,
}
