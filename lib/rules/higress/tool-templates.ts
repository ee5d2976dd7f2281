import type { Path } from '../../base/json/path.ts'
import type { RestTool } from './config.ts'
import { pathOfKey } from './decode.ts'

export interface ToolTemplate {
  /** Higress's name for the template. A `define` of the same name clashes with it. */
  name: string
  /** The template's name in messages. */
  label: string
  source: string
  path: Path
  /** The template's data: `.args` and `.config` (call), the backend's JSON (response), or that and `._headers`. */
  sees: 'call' | 'response' | 'error'
}

/** Without a url, a tool answers from its response template alone. */
export function isDirect(tool: RestTool): boolean {
  return tool.requestTemplate.url === ''
}

/** The templates that Higress parses, in its order. */
export function templatesOf(tool: RestTool): ToolTemplate[] {
  const { requestTemplate: request, responseTemplate: response } = tool
  const templates: ToolTemplate[] = []
  const add = (name: string, label: string, source: string, path: Path, sees: ToolTemplate['sees']): void => {
    if (source) templates.push({ name, label, source, path, sees })
  }
  if (!isDirect(tool)) {
    add('url', 'url', request.url, pathOfKey(request, 'url'), 'call')
    for (const [index, header] of request.headers.entries()) {
      if (header.key) add(`header_${index}`, 'header', header.value, pathOfKey(header, 'value'), 'call')
    }
    add('body', 'request body', request.body, pathOfKey(request, 'body'), 'call')
  }
  add('response', 'response', response.body, pathOfKey(response, 'body'), isDirect(tool) ? 'call' : 'response')
  add('errorResponse', 'error response', tool.errorResponseTemplate, pathOfKey(tool, 'errorResponseTemplate'), 'error')
  return templates
}
