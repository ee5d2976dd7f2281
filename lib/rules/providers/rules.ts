import type { Severity } from '../../model/finding.ts'
import type { Rule } from '../../model/rule.ts'

/** A finding takes its source, and may take a lower severity, from the profile's constraint that raised it. */
function providerRule(name: string, title: string, fix: string, severity: Severity = 'error'): Rule {
  return { code: `provider/${name}`, severity, title, fix }
}

const FEWER_TOOLS = 'Merge or remove tools, or split them over several servers.'

export const RULES = {
  namePattern: providerRule(
    'name-pattern',
    "A name does not fit a target's pattern",
    'Rename the tool. A letter followed by letters, digits and "_" fits every built-in target.',
  ),
  nameLength: providerRule('name-length', 'A name is too long for a target', 'Shorten the name.'),
  descriptionLength: providerRule(
    'description-length',
    'A description is too long for a target',
    'Shorten it, and move detail to the descriptions of the parameters.',
  ),
  descriptionEmpty: providerRule(
    'description-empty',
    'A target refuses an empty description',
    'Write a description, or leave the field out.',
  ),
  toolCount: providerRule('tool-count', 'There are more tools than a target takes', FEWER_TOOLS),
  totalSize: providerRule('total-size', "The tools are larger than a target's budget", FEWER_TOOLS, 'warning'),
  parameterCount: providerRule(
    'parameter-count',
    'The tools have more optional or union parameters than a target takes',
    'Make parameters required and give each one type, or use strict mode for fewer tools.',
  ),
  dialect: providerRule(
    'schema-dialect',
    'A schema is not valid in the dialect that a target reads',
    'Write the keyword in a form that is valid in that dialect.',
  ),
  unsupportedKeyword: providerRule(
    'schema-unsupported-keyword',
    'A target does not take a keyword, or this value of it',
    'Remove the keyword, state the limit in the description, and enforce it in the server.',
  ),
  unenforcedKeyword: {
    ...providerRule(
      'schema-unenforced-keyword',
      'A target takes a keyword but does not apply it',
      'Check the arguments in the server too.',
      'info',
    ),
    aggregate: true,
  },
  rootKeyword: providerRule(
    'schema-root-keyword',
    'A target does not take a keyword at the root of a schema',
    'Make the root one plain object. Move the alternatives into a property, or describe them and check them in the server.',
  ),
  rootProperties: providerRule(
    'schema-root-properties',
    'A target needs "properties" at the root of a schema',
    'Add "properties": {}.',
  ),
  propertyName: providerRule(
    'property-name',
    "A parameter's name does not fit a target's pattern",
    'Rename the parameter, using letters, digits and "_".',
  ),
  arrayItems: providerRule(
    'schema-array-items',
    'A target needs one "items" schema on each array',
    'Give "items" one schema for the elements, such as { "type": "string" }.',
  ),
  type: providerRule(
    'schema-type',
    'A target needs exactly one type on each schema',
    'Give the schema one "type". Write alternatives with "anyOf", and make a value optional by not requiring it.',
  ),
  enumValues: providerRule(
    'schema-enum-values',
    'A target does not take these enum values',
    'Write the values as strings, or remove "enum" and list them in the description.',
  ),
  pattern: providerRule(
    'schema-pattern',
    'A pattern uses syntax that a target cannot compile',
    'Simplify the pattern, or remove it and check the value in the server.',
  ),
  combinator: providerRule(
    'schema-combinator',
    'A target does not take this use of anyOf or allOf',
    'Write each alternative in full under a lone "anyOf", and merge the branches of "allOf" into one schema.',
  ),
  additionalProperties: providerRule(
    'schema-additional-properties',
    'A target needs every object to be closed',
    'Set "additionalProperties": false on the object.',
  ),
  allRequired: providerRule(
    'schema-all-required',
    'A target needs every property to be required',
    'List every property in "required", and allow null for those that are optional.',
  ),
  maxDepth: providerRule('schema-max-depth', 'A schema is nested too deeply for a target', 'Flatten the schema.'),
  size: providerRule(
    'schema-size',
    'A schema has more properties, enum values or characters than a target takes',
    'Split the tool, or replace a long enum with a string that the server checks.',
  ),
  noRefs: providerRule(
    'schema-no-refs',
    'A target does not take this reference, recursion or anyOf',
    'Write the definition in place of the reference. Unroll a recursive one to a fixed depth.',
  ),
  unverified: {
    code: 'meta/profile-unverified',
    severity: 'info',
    title: 'Findings rest on a profile that nobody has verified',
    fix: 'Check the profile against the documentation of its vendor, then set "verified": true.',
  },
  unknownTarget: {
    code: 'VAL-230',
    severity: 'error',
    title: 'A target is unknown',
    fix: 'Name one of the known targets, or supply a profile with that id.',
  },
  badProfile: {
    code: 'VAL-231',
    severity: 'error',
    title: 'A profile is not valid',
    fix: 'Correct the field that the finding names.',
  },
} as const satisfies Record<string, Rule>

export const PROVIDER_RULES: readonly Rule[] = Object.values(RULES)
