import { type Path, toLocation } from '../../base/json/path.ts'
import { dig, listOf, objectsOf, stringsOf } from '../../base/json/value.ts'
import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { ComposedConfig, Config, ProxyConfig, ProxyTool, RestConfig, RestTool } from './config.ts'
import { isUnread, lacking, type Misspelling, pathOfKey, repeats } from './decode.ts'
import { allowedTools, composedTools } from './exposed.ts'
import { SERVER } from './rules.ts'

export function* misspeltKeys(misspellings: readonly Misspelling[]): Generator<Problem> {
  for (const { path, meant } of misspellings) {
    const message = `Higress does not know the key ${quote(path.at(-1))} and ignores it.`
    yield { rule: SERVER.misspelt, path, atKey: true, message, fix: `Did you mean "${meant}"?` }
  }
}

function absentTool(name: string, path: Path, known: Iterable<string>, effect: string): Problem {
  const meant = likelyMeant(name, known)
  const message = `No tool is named ${quote(name)}, so ${effect}.`
  return { rule: SERVER.absentTool, path, message, fix: meant && `Did you mean ${quote(meant)}?` }
}

function* allowToolsProblems(config: RestConfig | ComposedConfig): Generator<Problem> {
  const tools = config.mode === 'rest' ? config.tools : composedTools(config.toolSet)
  const names = new Set(tools.map(({ name }) => name))
  for (const { name, path } of allowedTools(config) ?? []) {
    if (names.has(name)) continue
    const problem = absentTool(name, path, names, 'this entry of allowTools allows nothing')
    const unprefixed = config.mode === 'composed' && !name.includes('___')
    yield unprefixed ? { ...problem, fix: 'In a toolSet, write SERVER___TOOL, with three underscores.' } : problem
  }
}

function* toolNameProblems({ mode, tools }: RestConfig | ProxyConfig): Generator<Problem> {
  for (const tool of lacking<ProxyTool | RestTool>(tools, 'name')) {
    const message = 'The tool has no name, so no client can call it.'
    yield { rule: SERVER.unnamed, path: pathOfKey(tool, 'name'), message }
  }
  for (const [tool, first] of repeats<ProxyTool | RestTool>(tools, ({ name }) => name)) {
    const message = `The name ${quote(tool.name)} is also that of ${toLocation(first.path)}. Higress uses only the ${mode === 'rest' ? 'first' : 'last'}.`
    yield { rule: SERVER.duplicateTool, path: pathOfKey(tool, 'name'), message }
  }
}

function* toolSetProblems({ root, server, toolSet }: ComposedConfig): Generator<Problem> {
  const ownTools = listOf(root.tools)
  if (ownTools.length > 0 || (root.toolSet === null && server.name !== undefined)) {
    const message = 'With a toolSet, even an empty one, Higress reads neither the server nor the tools of this config.'
    const fix = 'Move the toolSet to a config of its own.'
    yield { rule: SERVER.ignored, path: ['toolSet'], atKey: true, message, fix }
  } else if (!toolSet.name && !isUnread(toolSet, 'name')) {
    const message = 'The toolSet has no name, so the server introduces itself to clients without one.'
    yield { rule: SERVER.unnamed, path: pathOfKey(toolSet, 'name'), message }
  }
  const ownNames = new Set(stringsOf(ownTools.map((tool) => dig(tool, 'name'))))
  for (const entry of toolSet.serverTools) {
    if (!entry.serverName && !isUnread(entry, 'serverName')) {
      const message = 'The entry has no serverName, so Higress finds none of its tools.'
      yield { rule: SERVER.absentTool, path: pathOfKey(entry, 'serverName'), message, fix: 'Set serverName.' }
    }
    if (entry.serverName !== server.name || ownNames.size === 0) continue
    for (const [index, name] of entry.tools.entries()) {
      if (!ownNames.has(name))
        yield absentTool(name, [...pathOfKey(entry, 'tools'), index], ownNames, 'the toolSet leaves it out')
    }
  }
  if (toolSet.serverTools.length === 0) return
  const message =
    'These tools come from other configs. Higress leaves out, without an error, each one that it does not find.'
  yield { rule: SERVER.elsewhere, path: pathOfKey(toolSet, 'serverTools'), message }
}

export function* serverProblems(config: Config): Generator<Problem> {
  const { mode, root, server, name } = config
  if (mode === 'composed') yield* toolSetProblems(config)
  if (mode === 'rest' || mode === 'proxy') yield* toolNameProblems(config)
  if (mode === 'rest' || mode === 'composed') yield* allowToolsProblems(config)
  if (root.allowTools === null) {
    const message = 'allowTools has no value, which Higress takes as an empty list: every tool is hidden.'
    const fix = 'List the tools, or remove the key to allow all.'
    yield { rule: SERVER.absentTool, path: ['allowTools'], message, fix }
  }
  if (mode === 'proxy' || mode === 'composed') return
  if (server.mcpServerURL !== undefined) {
    const message = 'mcpServerURL is ignored, since server.type is not exactly "mcp-proxy".'
    yield { rule: SERVER.ignored, path: ['server', 'mcpServerURL'], atKey: true, message, fix: 'Set type: mcp-proxy.' }
  } else if (mode === 'pre-registered' && objectsOf(server.tools).length > 0) {
    const message = 'Higress does not read tools under server, so this server has none.'
    yield { rule: SERVER.ignored, path: ['server', 'tools'], atKey: true, message, fix: 'Move tools to the top level.' }
  } else if (mode === 'pre-registered' && name) {
    const message = `With no tools, ${quote(name)} must be a server that is compiled into the gateway's plugin. If it is not, the config fails at load.`
    yield { rule: SERVER.elsewhere, path: ['server', 'name'], message }
  }
}
