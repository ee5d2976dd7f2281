import type { Check, Rule } from '../../model/rule.ts'
import { ANNOTATION_RULES } from './annotations.ts'
import { APP_RULES } from './apps.ts'
import { DESCRIPTION_RULES } from './descriptions.ts'
import { FIELD_RULES } from './fields.ts'
import { HEADER_RULES } from './headers.ts'
import { META_RULES } from './meta.ts'
import { NAME_RULES } from './names.ts'
import { OUTPUT_RULES } from './output.ts'
import { REQUIRED_RULES } from './required.ts'
import { SCHEMA_ROOT_RULES } from './schema-roots.ts'
import { SCHEMA_VALIDITY_RULES } from './schema-validity.ts'
import { SIZE_RULES } from './size.ts'
import type { ToolSubject } from './subject.ts'

export const TOOL_RULES: readonly Rule[] = [
  NAME_RULES,
  FIELD_RULES,
  DESCRIPTION_RULES,
  SCHEMA_ROOT_RULES,
  SCHEMA_VALIDITY_RULES,
  REQUIRED_RULES,
  OUTPUT_RULES,
  HEADER_RULES,
  ANNOTATION_RULES,
  META_RULES,
  APP_RULES,
  SIZE_RULES,
].flatMap(Object.values)

/** The rules that judge one tool at a time. */
export const TOOL_CHECKS = TOOL_RULES.filter((rule): rule is Check<ToolSubject> => 'check' in rule)
