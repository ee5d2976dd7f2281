import { APPS_SPEC, VIEW_TYPE } from '../../model/mcp-apps.ts'
import { LATEST_LEGACY, specUrl } from '../../model/revisions.ts'
import { defineRules, type Problem } from '../../model/rule.ts'

const STRUCTURED = specUrl(LATEST_LEGACY, 'server/tools#structured-content')
const OUTPUT_SCHEMA = specUrl(LATEST_LEGACY, 'server/tools#output-schema')

/** A problem with one reply. Its message names paths and types, and never a value or a key that the reply chose. */
export type ResultFault = Pick<Problem, 'rule' | 'message' | 'fix' | 'severity'>

export const RESULT = defineRules(
  { family: 'result', severity: 'warning', source: specUrl(LATEST_LEGACY, 'schema') },
  {
    refused: {
      code: 'result/refused',
      severity: 'error',
      title: 'The official client refuses a tool result, a prompt or a resource',
      fix: 'Correct the field. Leave an optional field out instead of sending null.',
    },
    shape: {
      code: 'result/shape',
      title: 'A result departs from its revision in a way that the official client overlooks',
      fix: 'Correct the field.',
    },
    noStructuredContent: {
      code: 'result/no-structured-content',
      severity: 'error',
      title: 'A tool with an outputSchema gives no structuredContent',
      source: OUTPUT_SCHEMA,
      fix: 'Return structuredContent, set isError: true for a failure, or remove outputSchema.',
    },
    outputSchema: {
      code: 'result/output-schema',
      severity: 'error',
      title: "structuredContent fails the tool's outputSchema",
      source: OUTPUT_SCHEMA,
      fix: 'Correct the value, or let outputSchema admit it.',
    },
    emptyContent: {
      code: 'result/empty-content',
      title: 'A result has structuredContent and an empty content',
      source: STRUCTURED,
      fix: 'Add a text block with the JSON of structuredContent, or with a summary.',
    },
    svgImage: {
      code: 'result/svg-image',
      title: 'An image is an SVG',
      source: 'https://github.com/anthropics/claude-code/issues/28279',
      fix: 'Send a PNG, JPEG, GIF or WebP, or send the SVG as text.',
    },
    imageType: {
      code: 'result/image-type',
      title: 'An image is not what its mimeType says',
      fix: 'Set mimeType from the bytes, and send them as plain base64.',
    },
    everyCallFails: {
      code: 'result/every-call-fails',
      title: 'Every tool call failed with an internal error',
      source: specUrl(LATEST_LEGACY, 'server/tools#error-handling'),
      fix: "Look for the calls in the server's log. Answer arguments that a tool cannot use with isError: true.",
    },
    failed: {
      code: 'result/failed',
      title: 'A listed prompt or resource answers with an error',
      fix: "Look for the request in the server's log. Mark each argument that a prompt needs as required.",
    },
    unread: {
      code: 'result/unread',
      severity: 'info',
      title: 'A prompt, a resource or a view could not be read, so it was not checked',
      fix: 'If it is slow, raise the timeout. If it needs credentials, give them.',
    },
    partlyChecked: {
      code: 'result/partly-checked',
      severity: 'info',
      title: 'A result was held against only a part of its outputSchema',
      source: OUTPUT_SCHEMA,
      fix: 'To have it all checked, avoid lookaround and backreferences in patterns, and unevaluatedProperties.',
    },
  },
)

export const VIEW = defineRules(
  { family: 'result', severity: 'warning', source: APPS_SPEC },
  {
    missing: {
      code: 'result/view-missing',
      severity: 'error',
      title: 'The view that a tool names cannot be read',
      fix: 'Serve it from resources/read, or correct _meta.ui.resourceUri.',
    },
    type: {
      code: 'result/view-type',
      severity: 'error',
      title: 'A view does not have the media type of an MCP App',
      fix: `Set mimeType to "${VIEW_TYPE}" in the contents that resources/read gives.`,
    },
    content: {
      code: 'result/view-content',
      title: 'A view is not an HTML document under its own URI',
      fix: 'Give the whole HTML document as text or blob, with the URI that was asked for.',
    },
    meta: { code: 'result/view-meta', title: "A view's _meta.ui is malformed", fix: 'Correct the field.' },
    blocked: {
      code: 'result/view-blocked',
      title: 'A view loads a script or a style sheet that its CSP does not allow',
      fix: "Add the origin to _meta.ui.csp.resourceDomains in the view's contents, or inline the file.",
    },
  },
)

export const RESULT_RULES = [...Object.values(RESULT), ...Object.values(VIEW)]
