import { LIMITS } from '../../base/limits.ts'
import { quote } from '../../base/text.ts'
import type { Problem, Rule } from '../../model/rule.ts'
import { asText, type Config, type ProxyConfig, type RestTool } from './config.ts'
import { isMistyped, pathOfKey } from './decode.ts'
import { urlFault } from './go-url.ts'
import { LOADING } from './rules.ts'
import { readTemplate } from './template/faults.ts'
import { isDirect, type ToolTemplate, templatesOf } from './tool-templates.ts'

export const ARGS_FLAGS = ['argsToJsonBody', 'argsToUrlParam', 'argsToFormBody'] as const
const REFUSED = 'so Higress will not load the config'

/** A refusal of a key under `server` that may be absent, and so may be there under a wrong spelling. */
function settingRefusal(rule: Rule, key: string, fault: string): Problem {
  const path = ['server', key]
  return { rule, path, lacks: [path], message: `server.${key} ${fault}, ${REFUSED}.` }
}

function* proxyRefusals({ server }: ProxyConfig): Generator<Problem> {
  const transport = asText(server.transport)
  if (transport !== 'http' && transport !== 'sse') {
    const found = transport ? `${quote(transport, 40)}, not "http" or "sse"` : 'missing'
    yield settingRefusal(LOADING.transport, 'transport', `is ${found}`)
  }
  const url = asText(server.mcpServerURL)
  const fault = url ? urlFault(url) : 'is missing'
  if (fault) yield settingRefusal(LOADING.proxyUrl, 'mcpServerURL', fault)
}

export function* serverRefusals(config: Config): Generator<Problem> {
  if (config.mode === 'composed') return
  if (config.root.server === undefined) {
    const message = `There is neither a "server" nor a "toolSet", ${REFUSED}.`
    yield { rule: LOADING.server, path: [], lacks: [['server'], ['toolSet']], message }
  } else if (!config.name) yield settingRefusal(LOADING.name, 'name', 'is missing or empty')
  if (config.mode === 'proxy') yield* proxyRefusals(config)
}

function* templateRefusals({ name, label, source, path }: ToolTemplate): Generator<Problem> {
  for (const { offset: index, cause, fix, pastLimit } of readTemplate(source, name).faults) {
    if (pastLimit) {
      const message = `The ${label} template nests ${cause} deeper than the limit of ${LIMITS.nesting} levels.`
      yield { rule: LOADING.pastLimit, path, index, message }
    } else {
      const message = `The ${label} template does not parse, ${REFUSED}: ${cause}.`
      yield { rule: LOADING.template, path, index, message, fix }
    }
  }
}

export function* toolRefusals(tool: RestTool): Generator<Problem> {
  const { requestTemplate: request, responseTemplate: response } = tool
  const flags = ARGS_FLAGS.filter((name) => request[name])
  if (!isDirect(tool) && flags[1]) {
    const message = `${flags.join(' and ')} are true, but only one of them may be, ${REFUSED}.`
    yield { rule: LOADING.flags, path: pathOfKey(request, flags[1]), atKey: true, message }
  }
  const templates = templatesOf(tool)
  const responsesStart = templates.filter(({ name }) => name !== 'response' && name !== 'errorResponse').length
  for (const template of templates.slice(0, responsesStart)) yield* templateRefusals(template)
  const wrapper = (['prependBody', 'appendBody'] as const).find((name) => response[name])
  if (response.body && wrapper) {
    const message = `responseTemplate has both body and ${wrapper}, ${REFUSED}.`
    yield { rule: LOADING.wrapped, path: pathOfKey(response, wrapper), atKey: true, message }
  }
  const unreadable = isMistyped(tool, 'requestTemplate') || isMistyped(request, 'url') || isMistyped(response, 'body')
  if (isDirect(tool) && !response.body && !unreadable) {
    const message = `The tool has neither requestTemplate.url nor responseTemplate.body, ${REFUSED}.`
    const lacks = [request.path, pathOfKey(request, 'url'), response.path, pathOfKey(response, 'body')]
    yield { rule: LOADING.answer, path: tool.path, lacks, message }
  }
  for (const template of templates.slice(responsesStart)) yield* templateRefusals(template)
}
