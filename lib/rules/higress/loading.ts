import { LIMITS } from '../../base/limits.ts'
import { quote } from '../../base/text.ts'
import { defineRules, type Problem } from '../../model/rule.ts'
import { asText, type Config, type ProxyConfig, type RestTool } from './config.ts'
import { isMistyped, pathOf } from './decode.ts'
import { urlFault } from './go-url.ts'
import { SOURCES } from './problem.ts'
import { readTemplate } from './template/faults.ts'
import { isDirect, type ToolTemplate, templatesOf } from './tool-templates.ts'

/** Rules for faults that keep a config from loading. */
export const LOADING = defineRules(
  { family: 'higress', severity: 'error', source: SOURCES.plugin },
  {
    yaml: {
      code: 'higress/yaml-syntax',
      title: 'The config is not valid YAML',
      source: SOURCES.validator,
      fix: 'Correct the syntax at this place.',
    },
    json: {
      code: 'higress/yaml-value',
      title: 'Higress cannot read a YAML key or value',
      source: SOURCES.validator,
      fix: 'Put it in quotes.',
    },
    pastLimit: {
      code: 'higress/past-limit',
      title: 'The config is past a limit of this checker',
      source: SOURCES.validator,
      fix: 'Make it smaller or flatter, or split it into several servers.',
    },
    server: {
      code: 'higress/server-required',
      title: 'There is neither a server nor a toolSet',
      fix: 'Add a "server" mapping with a name, or a "toolSet". Both keys are case-sensitive.',
    },
    name: { code: 'higress/server-name-required', title: 'The server has no name', fix: 'Set server.name.' },
    transport: {
      code: 'higress/proxy-transport',
      title: "A proxy's transport is missing or unknown",
      fix: 'Set server.transport to "http" for Streamable HTTP, or to "sse".',
    },
    proxyUrl: {
      code: 'higress/proxy-url',
      title: "A proxy's mcpServerURL is missing or malformed",
      fix: 'Set server.mcpServerURL to a full HTTP or HTTPS URL, or to a path such as /mcp.',
    },
    flags: {
      code: 'higress/args-flags-conflict',
      title: 'More than one argsTo flag is true',
      source: SOURCES.rest,
      fix: 'Keep one flag, and give the other arguments a position.',
    },
    template: {
      code: 'higress/template-syntax',
      title: 'A template does not parse',
      source: SOURCES.grammar,
      fix: 'Correct the template at this place.',
    },
    wrapped: {
      code: 'higress/response-body-conflict',
      title: 'responseTemplate has both a body and text to put around one',
      source: SOURCES.rest,
      fix: 'Move the text of prependBody and appendBody into body, or remove body.',
    },
    answer: {
      code: 'higress/url-or-response-required',
      title: 'A tool has neither a url nor a response body',
      source: SOURCES.rest,
      fix: 'Set requestTemplate.url to call a backend, or responseTemplate.body to answer directly.',
    },
  },
)

export const ARGS_FLAGS = ['argsToJsonBody', 'argsToUrlParam', 'argsToFormBody'] as const
const REFUSED = 'so Higress will not load the config'

function* proxyRefusals({ server }: ProxyConfig): Generator<Problem> {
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

export function* serverRefusals(config: Config): Generator<Problem> {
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

function* templateRefusals({ name, label, source, path }: ToolTemplate): Generator<Problem> {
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

export function* toolRefusals(tool: RestTool): Generator<Problem> {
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
