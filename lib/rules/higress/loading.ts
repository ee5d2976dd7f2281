import { LIMITS } from '../../base/limits.ts'
import { quote } from '../../base/text.ts'
import type { Rule } from '../../model/rule.ts'
import { asText, type Config, type ProxyConfig, type RestTool } from './config.ts'
import { isMistyped, pathOf, WRONG_TYPE } from './decode.ts'
import { urlFault } from './go-url.ts'
import { type ConfigProblem, higressRule, SOURCES } from './problem.ts'
import { readTemplate } from './template/faults.ts'
import { isDirect, type ToolTemplate, templatesOf } from './tool-templates.ts'

/** What keeps a config from loading. */
export const LOADING = {
  yaml: higressRule(
    'yaml-syntax',
    'error',
    SOURCES.validator,
    'The config is not valid YAML',
    'Correct the syntax at this place.',
  ),
  json: higressRule(
    'yaml-value',
    'error',
    SOURCES.validator,
    'Higress cannot read a YAML key or value',
    'Put it in quotes.',
  ),
  pastLimit: higressRule(
    'past-limit',
    'error',
    SOURCES.validator,
    'The config is past a limit of this checker',
    'Make it smaller or flatter, or split it into several servers.',
  ),
  server: higressRule(
    'server-required',
    'error',
    SOURCES.plugin,
    'There is neither a server nor a toolSet',
    'Add a "server" mapping with a name, or a "toolSet". Both keys are case-sensitive.',
  ),
  name: higressRule('server-name-required', 'error', SOURCES.plugin, 'The server has no name', 'Set server.name.'),
  transport: higressRule(
    'proxy-transport',
    'error',
    SOURCES.plugin,
    "A proxy's transport is missing or unknown",
    'Set server.transport to "http" for Streamable HTTP, or to "sse".',
  ),
  proxyUrl: higressRule(
    'proxy-url',
    'error',
    SOURCES.plugin,
    "A proxy's mcpServerURL is missing or malformed",
    'Set server.mcpServerURL to a full HTTP or HTTPS URL, or to a path such as /mcp.',
  ),
  type: WRONG_TYPE,
  flags: higressRule(
    'args-flags-conflict',
    'error',
    SOURCES.rest,
    'More than one argsTo flag is true',
    'Keep one flag, and give the other arguments a position.',
  ),
  template: higressRule(
    'template-syntax',
    'error',
    SOURCES.grammar,
    'A template does not parse',
    'Correct the template at this place.',
  ),
  wrapped: higressRule(
    'response-body-conflict',
    'error',
    SOURCES.rest,
    'responseTemplate has both a body and text to put around one',
    'Move the text of prependBody and appendBody into body, or remove body.',
  ),
  answer: higressRule(
    'url-or-response-required',
    'error',
    SOURCES.rest,
    'A tool has neither a url nor a response body',
    'Set requestTemplate.url to call a backend, or responseTemplate.body to answer directly.',
  ),
} satisfies Record<string, Rule>

export const ARGS_FLAGS = ['argsToJsonBody', 'argsToUrlParam', 'argsToFormBody'] as const
const REFUSED = 'so Higress will not load the config'

function* proxyRefusals({ server }: ProxyConfig): Generator<ConfigProblem> {
  const transport = asText(server.transport)
  if (transport !== 'http' && transport !== 'sse') {
    const path = ['server', 'transport']
    const found = transport ? `${quote(transport, 40)}, not "http" or "sse"` : 'missing'
    yield {
      rule: LOADING.transport,
      path,
      lacks: [path],
      message: `server.transport is ${found}, ${REFUSED}.`,
    }
  }
  const url = asText(server.mcpServerURL)
  const fault = url ? urlFault(url) : 'is missing'
  if (fault) {
    const path = ['server', 'mcpServerURL']
    yield { rule: LOADING.proxyUrl, path, lacks: [path], message: `server.mcpServerURL ${fault}, ${REFUSED}.` }
  }
}

export function* serverRefusals(config: Config): Generator<ConfigProblem> {
  if (config.mode === 'composed') return
  if (config.root.server === undefined) {
    const message = `There is neither a "server" nor a "toolSet", ${REFUSED}.`
    yield { rule: LOADING.server, path: [], lacks: [['server'], ['toolSet']], message }
  } else if (!config.name) {
    const path = ['server', 'name']
    yield { rule: LOADING.name, path, lacks: [path], message: `server.name is missing or empty, ${REFUSED}.` }
  }
  if (config.mode === 'proxy') yield* proxyRefusals(config)
}

function* templateRefusals({ name, label, source, path }: ToolTemplate): Generator<ConfigProblem> {
  for (const { offset: index, cause, fix, pastLimit } of readTemplate(source, name).faults) {
    if (pastLimit) {
      const message = `The ${label} template nests ${cause} deeper than the limit of ${LIMITS.nesting} levels.`
      yield { rule: LOADING.pastLimit, path, index, message }
    } else {
      yield {
        rule: LOADING.template,
        path,
        index,
        message: `The ${label} template does not parse, ${REFUSED}: ${cause}.`,
        fix,
      }
    }
  }
}

export function* toolRefusals(tool: RestTool): Generator<ConfigProblem> {
  const { requestTemplate: request, responseTemplate: response } = tool
  const flags = ARGS_FLAGS.filter((name) => request[name])
  if (!isDirect(tool) && flags[1]) {
    const message = `${flags.join(' and ')} are true, but only one of them may be, ${REFUSED}.`
    yield { rule: LOADING.flags, path: pathOf(request, flags[1]), atKey: true, message }
  }
  const templates = templatesOf(tool)
  const responsesStart = templates.filter(({ name }) => name !== 'response' && name !== 'errorResponse').length
  for (const template of templates.slice(0, responsesStart)) yield* templateRefusals(template)
  const wrapper = (['prependBody', 'appendBody'] as const).find((name) => response[name])
  if (response.body && wrapper) {
    const message = `responseTemplate has both body and ${wrapper}, ${REFUSED}.`
    yield { rule: LOADING.wrapped, path: pathOf(response, wrapper), atKey: true, message }
  }
  const unreadable = isMistyped(tool, 'requestTemplate') || isMistyped(request, 'url') || isMistyped(response, 'body')
  if (isDirect(tool) && !response.body && !unreadable) {
    const message = `The tool has neither requestTemplate.url nor responseTemplate.body, ${REFUSED}.`
    const lacks = [request.path, pathOf(request, 'url'), response.path, pathOf(response, 'body')]
    yield { rule: LOADING.answer, path: tool.path, lacks, message }
  }
  for (const template of templates.slice(responsesStart)) yield* templateRefusals(template)
}
