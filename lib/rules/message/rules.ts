import { LATEST_LEGACY, MODERN, specUrl } from '../../model/revisions.ts'
import { defineRules, type Rule } from '../../model/rule.ts'

const JSON_RPC = 'https://www.jsonrpc.org/specification'
const MESSAGES = specUrl(LATEST_LEGACY, 'basic#messages')
const SCHEMA = specUrl(LATEST_LEGACY, 'schema')

/** The text, before it is read as a message. */
export const TEXT = defineRules(
  { family: 'message', severity: 'error' },
  {
    notJson: {
      code: 'message/invalid-json',
      title: 'The text is not JSON',
      source: 'https://www.rfc-editor.org/rfc/rfc8259',
      fix: 'Give exactly one JSON object, without comments or trailing commas.',
    },
    pastLimit: {
      code: 'message/limit',
      title: 'The text is past a limit, and was not checked',
      fix: 'Shorten long values or lists. For a large tool list, use the lint.',
    },
    wrongMode: {
      code: 'message/wrong-mode',
      title: 'A tool definition was given as a message, or a message as a tool definition',
      fix: 'Choose the other mode.',
    },
    duplicateKey: {
      code: 'message/duplicate-key',
      severity: 'warning',
      title: 'An object has the same key twice',
      source: 'https://www.rfc-editor.org/rfc/rfc8259#section-4',
      fix: 'Keep one of them.',
    },
  },
)

export const ENVELOPE = defineRules(
  { family: 'message', severity: 'error', source: MESSAGES },
  {
    notObject: {
      code: 'message/not-an-object',
      title: 'The input is not one JSON object',
      fix: 'Give one JSON object at a time.',
    },
    jsonrpc: {
      code: 'message/jsonrpc',
      title: '`jsonrpc` is not "2.0"',
      source: JSON_RPC,
      fix: 'Set `jsonrpc` to the string "2.0".',
    },
    kind: {
      code: 'message/kind',
      title: 'The message does not have exactly one of `method`, `result` and `error`',
      source: JSON_RPC,
      fix: 'Give a request or notification a `method`, and a response either a `result` or an `error`.',
    },
    id: {
      code: 'message/id',
      title: 'An id is missing, or is neither a string nor a safe integer',
      fix: 'Use a string, or a whole number no further from 0 than 9007199254740991.',
    },
    nullErrorId: {
      code: 'message/error-id-null',
      title: 'An error response has a null id, as plain JSON-RPC allows and MCP does not',
      fix: "Repeat the request's id. From 2025-11-25 on, leave `id` out if it could not be read.",
    },
    notificationId: { code: 'message/notification-id', title: 'A notification has an id', fix: 'Remove `id`.' },
    unknownMember: {
      code: 'message/unknown-member',
      severity: 'warning',
      title: 'The envelope has a member that JSON-RPC does not define',
      source: JSON_RPC,
      fix: 'Remove it, or move it into `params`, `result` or `error.data`.',
    },
  },
)

export const FIELD = defineRules(
  { family: 'message', severity: 'error', source: SCHEMA },
  {
    missing: { code: 'message/field-missing', title: 'A required field is missing', fix: 'Add the field.' },
    type: {
      code: 'message/field-type',
      title: 'A field has the wrong type',
      fix: 'Give the field the type that the message names.',
    },
    value: {
      code: 'message/field-value',
      title: 'A field has a value that the protocol does not allow',
      fix: 'Use a value that the message names.',
    },
    format: {
      code: 'message/field-format',
      severity: 'warning',
      title: 'A URI, a URI template or base64 data is malformed',
      fix: 'Write the value in the format that the message names.',
    },
    spelling: {
      code: 'message/field-spelling',
      severity: 'info',
      title: 'A field is spelled almost like an optional one, and will be ignored',
      fix: 'Spell the field as the protocol does.',
    },
  },
)

export const REVISION = defineRules(
  { family: 'message', severity: 'warning' },
  {
    method: {
      code: 'message/method-revision',
      title: 'The method belongs to another revision',
      source: specUrl(MODERN, 'changelog'),
      fix: 'Check against the revision that the peers agreed on, or use a method of this one.',
    },
    advertised: {
      code: 'message/version-mismatch',
      title: 'The message names another protocol version than the one it is checked against',
      source: specUrl(LATEST_LEGACY, 'basic/lifecycle#version-negotiation'),
      fix: 'Correct the version in the message, or check against the version that it names.',
    },
    resultType: {
      code: 'message/result-type',
      title: '`resultType` is unknown, or does not suit the result',
      source: specUrl(MODERN, 'basic#resulttype'),
      fix: 'Use "complete", unless the client declared an extension that defines another value.',
      revisions: [MODERN],
    },
    errorCode: {
      code: 'message/error-code',
      title: 'The error code is retired, or reserved for the specification',
      source: specUrl(MODERN, 'basic#error-codes'),
      fix: 'Use a code that this revision defines, or one outside -32768 to -32000.',
      revisions: [MODERN],
    },
  },
)

export const NOTICE = defineRules(
  { family: 'message', severity: 'info' },
  {
    scope: {
      code: 'message/not-checked',
      title: 'A part of the input was not checked',
      fix: 'Nothing needs to change. Test that part against a real peer.',
    },
    truncated: {
      code: 'message/too-many-findings',
      title: 'Further findings were left out',
      fix: 'Correct these, and check again.',
    },
  },
)

export const MESSAGE_RULES: readonly Rule[] = [TEXT, ENVELOPE, FIELD, REVISION, NOTICE].flatMap(Object.values)
