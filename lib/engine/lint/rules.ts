import { PYTHON_DUMP_FIX } from '../../model/python-dump.ts'
import { defineRules } from '../../model/rule.ts'

export const LINT_RULES = defineRules(
  { family: 'meta', severity: 'error' },
  {
    parseError: {
      code: 'meta/parse-error',
      title: 'The file is not valid JSON',
      source: 'https://www.rfc-editor.org/rfc/rfc8259',
      fix: 'Correct the syntax at this place. Nothing else in the file is checked until it parses.',
    },
    specVersion: {
      code: 'meta/spec-version',
      severity: 'info',
      title: 'The MCP revision is unknown, so the nearest known one was used',
      source: 'https://modelcontextprotocol.io/specification/versioning',
      fix: 'Update mcp-lookout, or name a known revision as the protocol version.',
    },
    partialList: {
      code: 'meta/partial-list',
      severity: 'info',
      title: 'The file holds only a part of the tool list',
      source: 'https://modelcontextprotocol.io/specification/2025-11-25/server/utilities/pagination',
      fix: 'Lint the whole list with `mcp-lookout validate URL` or `mcp-lookout inspect -- COMMAND`, which read every page.',
    },
    pythonDump: {
      code: 'meta/python-dump',
      severity: 'warning',
      title: "The file is a Python client's dump, with null for each absent field",
      source: 'https://docs.pydantic.dev/latest/concepts/serialization/',
      fix: PYTHON_DUMP_FIX,
    },
    openAiFunctions: {
      code: 'meta/openai-functions',
      title: 'The file holds OpenAI functions, not MCP tools',
      source: 'https://modelcontextprotocol.io/specification/2025-11-25/server/tools',
      fix: 'Lint the tools/list reply of the MCP server, or write each function as { name, description, inputSchema }, with its "parameters" as "inputSchema".',
    },
    unknownShape: {
      code: 'VAL-232',
      family: 'argument',
      title: 'The input has no shape that lint knows',
      fix: 'Check that this is the right file. If it is, name its type with --type, or `type` in a call.',
    },
    notOfType: {
      code: 'VAL-233',
      family: 'argument',
      title: 'The input is not of the type that was named',
      fix: 'Check that this is the right file, or leave the type out to have it detected.',
    },
  },
)
