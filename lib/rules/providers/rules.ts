import { defineRules, type Rule } from '../../model/rule.ts'

const FEWER_TOOLS = 'Merge or remove tools, or split them over several servers.'

/** A finding takes its source, and may take a lower severity, from the profile's constraint that raised it. */
export const RULES = defineRules(
  { family: 'provider', severity: 'error' },
  {
    namePattern: {
      code: 'provider/name-pattern',
      title: "A name does not fit a target's pattern",
      fix: 'Rename the tool. A letter followed by letters, digits and "_" fits every built-in target.',
    },
    nameLength: { code: 'provider/name-length', title: 'A name is too long for a target', fix: 'Shorten the name.' },
    descriptionLength: {
      code: 'provider/description-length',
      title: 'A description is too long for a target',
      fix: 'Shorten it, and move detail to the descriptions of the parameters.',
    },
    descriptionEmpty: {
      code: 'provider/description-empty',
      title: 'A target refuses an empty description',
      fix: 'Write a description, or leave the field out.',
    },
    toolCount: { code: 'provider/tool-count', title: 'There are more tools than a target takes', fix: FEWER_TOOLS },
    totalSize: {
      code: 'provider/total-size',
      severity: 'warning',
      title: "The tools are larger than a target's budget",
      fix: FEWER_TOOLS,
    },
    parameterCount: {
      code: 'provider/parameter-count',
      title: 'The tools have more optional or union parameters than a target takes',
      fix: 'Make parameters required and give each one type, or use strict mode for fewer tools.',
    },
    dialect: {
      code: 'provider/schema-dialect',
      title: 'A schema is not valid in the dialect that a target reads',
      fix: 'Write the keyword in a form that is valid in that dialect.',
    },
    unsupportedKeyword: {
      code: 'provider/schema-unsupported-keyword',
      title: 'A target does not take a keyword, or this value of it',
      fix: 'Remove the keyword, state the limit in the description, and enforce it in the server.',
    },
    unenforcedKeyword: {
      code: 'provider/schema-unenforced-keyword',
      severity: 'info',
      title: 'A target takes a keyword but does not apply it',
      fix: 'Check the arguments in the server too.',
      aggregate: true,
    },
    rootKeyword: {
      code: 'provider/schema-root-keyword',
      title: 'A target does not take a keyword at the root of a schema',
      fix: 'Make the root one plain object. Move the alternatives into a property, or describe them and check them in the server.',
    },
    rootProperties: {
      code: 'provider/schema-root-properties',
      title: 'A target needs "properties" at the root of a schema',
      fix: 'Add "properties": {}.',
    },
    propertyName: {
      code: 'provider/property-name',
      title: "A parameter's name does not fit a target's pattern",
      fix: 'Rename the parameter, using letters, digits and "_".',
    },
    arrayItems: {
      code: 'provider/schema-array-items',
      title: 'A target needs one "items" schema on each array',
      fix: 'Give "items" one schema for the elements, such as { "type": "string" }.',
    },
    type: {
      code: 'provider/schema-type',
      title: 'A target needs exactly one type on each schema',
      fix: 'Give the schema one "type". Write alternatives with "anyOf", and make a value optional by not requiring it.',
    },
    enumValues: {
      code: 'provider/schema-enum-values',
      title: 'A target does not take these enum values',
      fix: 'Write the values as strings, or remove "enum" and list them in the description.',
    },
    pattern: {
      code: 'provider/schema-pattern',
      title: 'A pattern uses syntax that a target cannot compile',
      fix: 'Simplify the pattern, or remove it and check the value in the server.',
    },
    combinator: {
      code: 'provider/schema-combinator',
      title: 'A target does not take this use of anyOf or allOf',
      fix: 'Write each alternative in full under a lone "anyOf", and merge the branches of "allOf" into one schema.',
    },
    additionalProperties: {
      code: 'provider/schema-additional-properties',
      title: 'A target needs every object to be closed',
      fix: 'Set "additionalProperties": false on the object.',
    },
    allRequired: {
      code: 'provider/schema-all-required',
      title: 'A target needs every property to be required',
      fix: 'List every property in "required", and allow null for those that are optional.',
    },
    maxDepth: {
      code: 'provider/schema-max-depth',
      title: 'A schema is nested too deeply for a target',
      fix: 'Flatten the schema.',
    },
    size: {
      code: 'provider/schema-size',
      title: 'A schema has more properties, enum values or characters than a target takes',
      fix: 'Split the tool, or replace a long enum with a string that the server checks.',
    },
    noRefs: {
      code: 'provider/schema-no-refs',
      title: 'A target does not take this reference, recursion or anyOf',
      fix: 'Write the definition in place of the reference. Unroll a recursive one to a fixed depth.',
    },
    onlyFault: {
      code: 'provider/only-sdk-default',
      severity: 'info',
      title: 'All that a target refuses is a keyword that the SDKs add',
      fix: 'Remove the keyword where the server answers tools/list, or choose the target that matches your host.',
    },
    unverified: {
      code: 'meta/profile-unverified',
      family: 'meta',
      severity: 'info',
      title: 'Findings rest on a profile that nobody has verified',
      fix: 'Check the profile against the documentation of its vendor, then set "verified": true.',
    },
    unknownTarget: {
      code: 'VAL-230',
      family: 'argument',
      title: 'A target is unknown',
      fix: 'Name one of the known targets, or supply a profile with that id.',
    },
    badProfile: {
      code: 'VAL-231',
      family: 'argument',
      title: 'A profile is not valid',
      fix: 'Correct the field that the finding names.',
    },
  },
)

export const PROVIDER_RULES: readonly Rule[] = Object.values(RULES)
