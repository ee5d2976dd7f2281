import { examplesOf, type RuleExamples } from '../../model/rule-example.ts'
import { GET, proxyConfig as proxy, restConfig as rest } from './example-parts.ts'

const example = examplesOf<string | object>((config) => config)

const TOOL = '/tools/0'
const REQUEST = `${TOOL}/requestTemplate`
const BODY = `${REQUEST}/body`

const city = { name: 'city', description: 'A city.' }
const tags = { name: 'tags', description: 'Some tags.', type: 'array' }
const inQuery = { ...city, position: 'query' }
const bearer = { id: 'key', type: 'http', scheme: 'bearer' }
const upstream = { defaultUpstreamSecurity: { id: 'key' } }
const direct = (name: string): object => ({ name, description: 'Greets.', responseTemplate: { body: 'Hello' } })

const request = (fields: object, args?: object[], server?: object): object =>
  rest({ args, requestTemplate: { ...GET, ...fields } }, server)
const body = (text: string, args?: object[], server?: object): object =>
  request({ method: 'POST', body: text }, args, server)
const headers = (...keys: string[]): object => request({ headers: keys.map((key) => ({ key, value: 'eu' })) })
const schemes = (securitySchemes: object[], server: object = {}): object => rest({}, { securitySchemes, ...server })
const response = (responseTemplate: object): object => rest({ responseTemplate })
const setting = (yaml: string): string =>
  `server:\n  name: shop\n  config:\n    ${yaml}\ntools:\n  - {name: greet, description: Greets., responseTemplate: {body: Hello}}`

// biome-ignore format: one example a line
export const HIGRESS_EXAMPLES: RuleExamples = {
  'higress/wrong-type': example(`${TOOL}/args/0/required`, request({}, [{ ...inQuery, required: 'yes' }]), request({}, [{ ...inQuery, required: true }])),
  'higress/yaml-syntax': example('', setting('motto: sale: today'), setting('motto: "sale: today"')),
  'higress/yaml-value': example('/server/config/limit', setting('limit: .inf'), setting('limit: 1000')),
  'higress/past-limit': example(`${TOOL}/responseTemplate/body`, response({ body: '{{if 1}}'.repeat(200) }), response({ body: '{{if 1}}Hello{{end}}' })),
  'higress/server-required': example('', { tools: [direct('greet')] }, { server: { name: 'shop' }, tools: [direct('greet')] }),
  'higress/server-name-required': example('/server/name', rest({}, { name: '' }), rest()),
  'higress/proxy-transport': example('/server/transport', proxy({ transport: 'HTTP' }), proxy()),
  'higress/proxy-url': example('/server/mcpServerURL', proxy({ mcpServerURL: 'host:80/mcp' }), proxy()),
  'higress/args-flags-conflict': example(`${REQUEST}/argsToUrlParam`, request({ argsToJsonBody: true, argsToUrlParam: true }), request({ argsToUrlParam: true })),
  'higress/template-syntax': example(BODY, body('{{.args.city', [city]), body('{{.args.city}}', [city])),
  'higress/response-body-conflict': example(`${TOOL}/responseTemplate/appendBody`, response({ body: '{{.name}}', appendBody: ' is in stock.' }), response({ body: '{{.name}} is in stock.' })),
  'higress/url-or-response-required': example(TOOL, request({ url: '' }), rest()),
  'higress/newer-version-setting': example('/server/protocolStrategy', proxy({ protocolStrategy: 'newest' }), proxy({ protocolStrategy: 'modern' })),
  'higress/newer-version-schema': example(`${TOOL}/args/0/enum`, request({}, [{ ...inQuery, enum: [1] }]), request({}, [{ ...inQuery, enum: ['1'] }])),
  'higress/ignored-setting': example(`${REQUEST}/headers/0`, headers(''), headers('X-Region')),
  'higress/misspelt-key': example(`${REQUEST}/argsToUrlParams`, request({ argsToUrlParams: true }), request({ argsToUrlParam: true })),
  'higress/missing-name': example(`${TOOL}/name`, rest({ name: undefined }), rest()),
  'higress/duplicate-tool': example('/tools/1/name', rest({}, {}, { tools: [direct('greet'), direct('greet')] }), rest({}, {}, { tools: [direct('greet'), direct('welcome')] })),
  'higress/unknown-tool': example('/allowTools/1', rest({}, {}, { allowTools: ['find', 'order'] }), rest({}, {}, { allowTools: ['find'] })),
  'higress/defined-elsewhere': example('/server/name', { server: { name: 'shop' } }, rest()),
  'higress/unknown-security-scheme': example(`${TOOL}/security/id`, rest({ security: { id: 'key' } }), rest({ security: { id: 'key' } }, { securitySchemes: [bearer] })),
  'higress/unsupported-security-scheme': example('/server/securitySchemes/0/scheme', schemes([{ ...bearer, scheme: 'Bearer' }]), schemes([bearer])),
  'higress/duplicate-security-scheme': example('/server/securitySchemes/1/id', schemes([bearer, bearer]), schemes([bearer])),
  'higress/missing-credential': example('/server/defaultUpstreamSecurity/id', schemes([bearer], upstream), schemes([{ ...bearer, defaultCredential: 'the-key' }], upstream)),
  'higress/request-method': example(`${REQUEST}/method`, request({ method: 'get' }), rest()),
  'higress/duplicate-header': example(`${REQUEST}/headers/1/key`, headers('X-Region', 'x-region'), headers('X-Region')),
  'higress/duplicate-arg': example(`${TOOL}/args/1/name`, request({ argsToUrlParam: true }, [city, city]), request({ argsToUrlParam: true }, [city])),
  'higress/unknown-position': example(`${TOOL}/args/0/position`, request({}, [{ ...city, position: 'url' }]), request({}, [inQuery])),
  'higress/arg-not-sent': example(`${TOOL}/args/0/name`, request({}, [city]), request({}, [inQuery])),
  'higress/body-overrides-args': example(`${TOOL}/args/0/position`, body('{}', [{ ...city, position: 'body' }]), request({ method: 'POST' }, [{ ...city, position: 'body' }])),
  'higress/request-url': example(`${REQUEST}/url`, request({ url: 'shop.example/items' }), rest()),
  'higress/path-placeholder': example(`${REQUEST}/url`, request({ url: '/items/{city}' }, [city]), request({ url: '/items/{city}' }, [{ ...city, position: 'path' }])),
  'higress/undeclared-arg': example(BODY, body('{{.args.cty}}', [city]), body('{{.args.city}}', [city])),
  'higress/unset-config': example(BODY, body('{{.config.region}}'), body('{{.config.region}}', undefined, { config: { region: 'eu' } })),
  'higress/data-out-of-reach': example(BODY, body('{{range .args.tags}}{{.args.city}}{{end}}', [inQuery, tags]), body('{{range .args.tags}}{{$.args.city}}{{end}}', [inQuery, tags])),
  'higress/unsupported-pipe': example(BODY, body('{{.args.city | urlquery}}', [city]), body('{{urlquery .args.city}}', [city])),
  'higress/argument-count': example(BODY, body('{{.args.city | replace "a"}}', [city]), body('{{.args.city | replace "a" "b"}}', [city])),
  'higress/double-encoded-json': example(BODY, body('{{toJson .args.tags}}', [tags]), body('{{.args.tags}}', [tags])),
  'higress/undefined-template': example(BODY, body('{{template "row"}}'), body('{{define "row"}}Hello{{end}}{{template "row"}}')),
  'higress/undeclared-variable': example(BODY, body('{{$x = 1}}{{$x}}'), body('{{$x := 1}}{{$x}}')),
}
