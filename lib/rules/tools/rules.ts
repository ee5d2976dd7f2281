import type { Check, Rule } from '../../model/rule.ts'
import { ANNOTATION_CHECKS } from './annotations.ts'
import { DESCRIPTION_CHECKS } from './descriptions.ts'
import { FIELD_CHECKS } from './fields.ts'
import { HEADER_CHECKS } from './headers.ts'
import { META_CHECKS } from './meta.ts'
import { NAME_CHECKS, NAME_UNIQUE } from './names.ts'
import { OUTPUT_CHECKS } from './output.ts'
import { REQUIRED_CHECK } from './required.ts'
import { SCHEMA_ROOT_CHECKS } from './schema-roots.ts'
import { SCHEMA_VALIDITY_CHECKS } from './schema-validity.ts'
import type { ToolSubject } from './subject.ts'

/** The rules that judge one tool at a time. */
export const TOOL_CHECKS: readonly Check<ToolSubject>[] = [
  ...NAME_CHECKS,
  ...FIELD_CHECKS,
  ...DESCRIPTION_CHECKS,
  ...SCHEMA_ROOT_CHECKS,
  ...SCHEMA_VALIDITY_CHECKS,
  REQUIRED_CHECK,
  ...OUTPUT_CHECKS,
  ...HEADER_CHECKS,
  ...ANNOTATION_CHECKS,
  ...META_CHECKS,
]

export const TOOL_RULES: readonly Rule[] = [NAME_UNIQUE, ...TOOL_CHECKS]
