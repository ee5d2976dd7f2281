import type { Path } from '../../base/json/path.ts'
import type { JsonObject } from '../../base/json/value.ts'
import { bySeverity } from '../../model/cap.ts'
import { isError, type Problem } from '../../model/rule.ts'
import { checkTools, type ToolCheckOptions } from '../tools/index.ts'
import { SIZE_RULES } from '../tools/size.ts'
import { asText, type Config, type RestArg, type RestTool, type ToolSet } from './config.ts'
import { pathOfKey } from './decode.ts'

interface ExposedTool {
  definition: JsonObject & { name: string }
  /** Maps a path in the tool's definition to the path in the config that it comes from. */
  place(path: Path): Path
}

function schemaOf(arg: RestArg): JsonObject {
  const type = arg.type || 'string'
  return {
    type,
    description: arg.description,
    ...(arg.enum.length > 0 && { enum: arg.enum }),
    ...(arg.default !== undefined && { default: arg.default }),
    ...(type === 'array' && arg.items !== undefined && { items: arg.items }),
    ...(type === 'object' && arg.properties !== undefined && { properties: arg.properties }),
  }
}

/** The schema that Higress builds from a tool's arguments. */
export function inputSchemaOf({ args }: RestTool): JsonObject {
  const required = args.filter((arg) => arg.required).map((arg) => arg.name)
  const properties = Object.fromEntries(args.map((arg) => [arg.name, schemaOf(arg)]))
  return { type: 'object', properties, ...(required.length > 0 && { required }) }
}

export function placeInTool(tool: RestTool): ExposedTool['place'] {
  const args = new Map(tool.args.map((arg) => [arg.name, arg]))
  return ([field, ...rest]) => {
    if (field === 'name' || field === 'description' || field === 'outputSchema')
      return [...pathOfKey(tool, field), ...rest]
    if (field !== 'inputSchema') return tool.path
    const [keyword, name, argField, ...deeper] = rest
    const arg = keyword === 'properties' && name !== undefined ? args.get(String(name)) : undefined
    if (!arg) return pathOfKey(tool, 'args')
    return argField === undefined ? arg.path : [...pathOfKey(arg, argField as keyof RestArg), ...deeper]
  }
}

/** The name and the place of each tool of a toolSet. */
export function composedTools({ serverTools }: ToolSet): { name: string; path: Path }[] {
  return serverTools.flatMap((entry) =>
    entry.tools.map((tool, index) => ({
      name: `${entry.serverName}___${tool}`,
      path: [...pathOfKey(entry, 'tools'), index],
    })),
  )
}

/** The entries of allowTools, or undefined if everything is allowed. */
export function allowedTools({ root: { allowTools } }: Config): { name: string; path: Path }[] | undefined {
  if (allowTools === undefined) return undefined
  if (Array.isArray(allowTools))
    return allowTools.map((name, index) => ({ name: asText(name), path: ['allowTools', index] }))
  return allowTools === null ? [] : [{ name: asText(allowTools), path: ['allowTools'] }]
}

function nameOnly(name: string, path: Path): ExposedTool {
  return { definition: { name, inputSchema: { type: 'object' } }, place: () => path }
}

function declaredTools(config: Config): ExposedTool[] {
  if (config.mode === 'pre-registered') return []
  if (config.mode === 'composed') return composedTools(config.toolSet).map(({ name, path }) => nameOnly(name, path))
  if (config.mode === 'proxy') return config.tools.map((tool) => nameOnly(tool.name, pathOfKey(tool, 'name')))
  return config.tools.map((tool) => {
    const { name, description, outputSchema = {} } = tool
    const output = Object.keys(outputSchema).length > 0 && { outputSchema }
    return { definition: { name, description, inputSchema: inputSchemaOf(tool), ...output }, place: placeInTool(tool) }
  })
}

function exposedTools(config: Config): ExposedTool[] {
  const allowed = allowedTools(config)
  const names = allowed && new Set(allowed.map(({ name }) => name))
  const byName = new Map<string, ExposedTool>()
  for (const tool of declaredTools(config)) {
    const { name } = tool.definition
    if (name && names?.has(name) !== false && !byName.has(name)) byName.set(name, tool)
  }
  return [...byName.values()]
}

/** Higress loads the config all the same, so only a target or a size that was asked for can make a problem an error. */
function softened(problem: Problem): Problem {
  const wasAskedFor = problem.target || problem.rule === SIZE_RULES.maxTokens
  return isError(problem) && !wasAskedFor ? { ...problem, severity: 'warning' } : problem
}

/** Lints the tools that clients would be given. Of a proxy's and a toolSet's, the config decides only the names. */
export function* exposedToolProblems(config: Config, options: ToolCheckOptions): Generator<Problem> {
  const tools = exposedTools(config)
  if (tools.length === 0) return
  const definitions = tools.map(({ definition }) => definition)
  for (const problem of checkTools(definitions, { ...options, serverName: config.name })
    .map(softened)
    .sort(bySeverity)) {
    const [index, ...rest] = problem.path
    const tool = tools[index as number]
    if (tool && config.mode !== 'rest' && rest[0] !== 'name') continue
    // A config has no way to set annotations, so advice about them could not be followed.
    if (rest[0] === 'annotations') continue
    yield { ...problem, path: tool?.place(rest) ?? [config.mode === 'composed' ? 'toolSet' : 'tools'] }
  }
}
