export const MAX_FINDINGS = 5000

const GO_SOURCE = 'https://github.com/higress-group/wasm-go/blob/d153aa413bfa55139be9654fc2733dc3fa81976e/pkg/mcp'

export const SOURCES = {
  validator: `${GO_SOURCE}/validator/config_validator.go`,
  plugin: `${GO_SOURCE}/server/plugin.go`,
  rest: `${GO_SOURCE}/server/rest_server.go`,
  auth: `${GO_SOURCE}/server/auth_utils.go`,
  grammar: 'https://pkg.go.dev/text/template',
  evaluation: 'https://github.com/higress-group/gjson_template/blob/4c4161ed428b/exec.go',
  stricter:
    'https://github.com/higress-group/higress/tree/8e4041c9ba9a97d0494fa56b784fa30866adca35/plugins/wasm-go/pkg/mcp/server',
} as const

/** Each item whose key an earlier one has, with that earlier one. Empty keys are left out. */
export function* repeats<Item>(items: readonly Item[], keyOf: (item: Item) => string): Generator<[Item, Item]> {
  const firsts = new Map<string, Item>()
  for (const item of items) {
    const key = keyOf(item)
    const first = firsts.get(key)
    if (first) yield [item, first]
    else if (key) firsts.set(key, item)
  }
}
