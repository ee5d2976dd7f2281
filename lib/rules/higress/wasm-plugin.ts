import type { Path } from '../../base/json/path.ts'
import { dig, isObject, listOf, stringsOf } from '../../base/json/value.ts'
import type { YamlReading } from '../../base/parse/yaml.ts'

// On Kubernetes, a config stands inside the WasmPlugin resource that gives it to the gateway.

export const PLUGIN_KIND = /\bkind["']?[ \t]*:[ \t]*["']?WasmPlugin\b/

/** The YAML documents of a manifest that name a WasmPlugin, each with its offset. */
export function* pluginDocuments(text: string): Generator<{ text: string; start: number }> {
  let start = 0
  for (const part of text.split(/^(?=---(?:\s|$))/m)) {
    if (PLUGIN_KIND.test(part)) yield { text: part, start }
    start += part.length
  }
}

function isMcpConfig(config: unknown): boolean {
  return isObject(dig(config, 'server')) || isObject(dig(config, 'toolSet')) || Array.isArray(dig(config, 'tools'))
}

function configPathsOfPlugin(plugin: unknown): Path[] {
  if (dig(plugin, 'kind') !== 'WasmPlugin') return []
  const ofRules = listOf(dig(plugin, 'spec', 'matchRules')).map((_, index) => ['spec', 'matchRules', index, 'config'])
  const defaults = ['defaultConfig', 'pluginConfig'].map((key) => ['spec', key])
  const holdsMcp = (path: Path): boolean => isMcpConfig(dig(plugin, ...path))
  const labels = stringsOf([dig(plugin, 'spec', 'url'), dig(plugin, 'metadata', 'name')])
  const isNamed = labels.some((label) => label.includes('mcp-server'))
  if (!isNamed && ![...defaults, ...ofRules].some(holdsMcp)) return []
  // The plugin needs a server for each route, and none in its default config.
  return [...defaults.filter(holdsMcp), ...ofRules.filter((path) => isObject(dig(plugin, ...path)))]
}

/** Where a WasmPlugin, or a list of them from `kubectl get`, holds MCP configs. */
export function configPathsIn(resource: unknown): Path[] {
  const ofItems = listOf(dig(resource, 'items')).flatMap((item, index) =>
    configPathsOfPlugin(item).map((path) => ['items', index, ...path]),
  )
  return configPathsOfPlugin(resource).concat(ofItems)
}

/** A part of a reading, as if it were the whole. Its offsets stay those of the text. */
export function readingAt({ document, flaws }: YamlReading, at: Path): YamlReading {
  const inside = flaws.filter(({ path }) => at.every((key, index) => String(path[index]) === String(key)))
  return {
    ok: true,
    flaws: inside.map((flaw) => ({ ...flaw, path: flaw.path.slice(at.length) })),
    document: {
      value: dig(document.value, ...at),
      offsetOf: (path, part) => document.offsetOf([...at, ...path], part),
      lengthOf: (path, part) => (path.length > 0 ? document.lengthOf([...at, ...path], part) : 0),
      offsetIn: (path, index) => document.offsetIn([...at, ...path], index),
      endOf: (path) => document.endOf([...at, ...path]),
    },
  }
}
