import { defineRules, type Rule } from '../../model/rule.ts'

const GO_SOURCE = 'https://github.com/higress-group/wasm-go/blob/d153aa413bfa55139be9654fc2733dc3fa81976e/pkg/mcp'

const SOURCES = {
  validator: `${GO_SOURCE}/validator/config_validator.go`,
  plugin: `${GO_SOURCE}/server/plugin.go`,
  rest: `${GO_SOURCE}/server/rest_server.go`,
  auth: `${GO_SOURCE}/server/auth_utils.go`,
  grammar: 'https://pkg.go.dev/text/template',
  evaluation: 'https://github.com/higress-group/gjson_template/blob/4c4161ed428b/exec.go',
  stricter:
    'https://github.com/higress-group/higress/tree/8e4041c9ba9a97d0494fa56b784fa30866adca35/plugins/wasm-go/pkg/mcp/server',
}

/** Rules for faults that keep a config from loading. */
export const LOADING = defineRules(
  { family: 'higress', severity: 'error', source: SOURCES.plugin },
  {
    wrongType: {
      code: 'higress/wrong-type',
      title: 'A value has the wrong type',
      fix: 'Give a value of the type that the message names. Higress converts nothing.',
    },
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

/** Rules for a config that earlier versions of Higress load and 2.2.4 does not. */
export const STRICTER = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.stricter },
  {
    setting: {
      code: 'higress/newer-version-setting',
      title: 'Higress 2.2.4 rejects the value of a setting',
      fix: 'Correct the value before you upgrade.',
    },
    schema: {
      code: 'higress/newer-version-schema',
      title: "Higress 2.2.4 rejects a tool's argument schema",
      fix: 'Correct the schema, or set legacyOnly: true on the tool.',
    },
  },
)

/** Rules for a config that loads, but leaves the server with other tools or settings than were meant. */
export const SERVER = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.plugin },
  {
    ignored: { code: 'higress/ignored-setting', title: 'A setting has no effect', fix: 'Remove it.' },
    misspelt: {
      code: 'higress/misspelt-key',
      title: 'An unknown key is close to one that Higress reads',
      fix: 'Correct the spelling.',
    },
    unnamed: {
      code: 'higress/missing-name',
      title: 'A tool, argument or toolSet has no name',
      source: SOURCES.rest,
      fix: 'Give it a name.',
    },
    duplicateTool: { code: 'higress/duplicate-tool', title: 'Two tools have one name', fix: 'Rename or remove one.' },
    absentTool: {
      code: 'higress/unknown-tool',
      title: 'allowTools or a toolSet names a tool that is not there',
      fix: 'Correct the name, or remove the entry.',
    },
    elsewhere: {
      code: 'higress/defined-elsewhere',
      severity: 'info',
      title: 'The tools are defined outside this config, so they were not checked',
      fix: 'Check that the gateway has each server and tool that is named here.',
    },
  },
)

export const SECURITY = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.auth },
  {
    unknown: {
      code: 'higress/unknown-security-scheme',
      title: 'A security requirement names no scheme',
      fix: 'Use the id of an entry in server.securitySchemes.',
    },
    unsupported: {
      code: 'higress/unsupported-security-scheme',
      title: 'Higress cannot apply a security scheme',
      fix: 'Use type http with scheme basic or bearer, or type apiKey with a name and with in: header or query.',
    },
    duplicate: {
      code: 'higress/duplicate-security-scheme',
      title: 'Two security schemes have one id',
      source: SOURCES.rest,
      fix: 'Give each scheme its own id.',
    },
    credential: {
      code: 'higress/missing-credential',
      title: 'An upstream requirement has no credential',
      fix: "Set its credential or the scheme's defaultCredential, or set passthrough: true on the downstream requirement.",
    },
  },
)

/** Rules for a config that loads, but sends another request than was meant. */
export const REQUEST = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.rest },
  {
    method: {
      code: 'higress/request-method',
      title: 'The request method is missing or unknown',
      fix: 'Set requestTemplate.method to an HTTP method in capitals, such as GET or POST.',
    },
    duplicateHeader: {
      code: 'higress/duplicate-header',
      title: 'Two headers have one key',
      fix: 'Join them into one.',
    },
    duplicateArg: { code: 'higress/duplicate-arg', title: 'Two arguments have one name', fix: 'Rename or remove one.' },
    position: {
      code: 'higress/unknown-position',
      title: "An argument's position is unknown",
      fix: 'Use query, path, header, cookie or body.',
    },
    unsent: {
      code: 'higress/arg-not-sent',
      title: 'An argument never reaches the backend',
      fix: 'Give it a position, use it in a template, or set argsToUrlParam, argsToJsonBody or argsToFormBody.',
    },
    overridden: {
      code: 'higress/body-overrides-args',
      title: 'An explicit body overrides a body flag or a body argument',
      fix: 'Remove requestTemplate.body, or write the arguments into it.',
    },
    malformed: {
      code: 'higress/request-url',
      title: 'The request url is malformed',
      fix: 'Write a full HTTP or HTTPS URL, or a path that starts with "/".',
    },
    placeholder: {
      code: 'higress/path-placeholder',
      title: 'A path argument and the url do not match',
      fix: 'Give each argument with position: path a {name} in the url, and each {name} such an argument.',
    },
  },
)

/** Rules for data that a template reads and will never find. */
export const DATA = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.rest },
  {
    arg: {
      code: 'higress/undeclared-arg',
      title: 'A template reads an argument that the tool does not declare',
      fix: 'Correct the name, or declare the argument under args.',
    },
    config: {
      code: 'higress/unset-config',
      title: 'A template reads a value that server.config does not set',
      fix: 'Set it under server.config, or give a fallback with "default".',
    },
    reach: {
      code: 'higress/data-out-of-reach',
      title: 'A template reads data that is not there at that place',
      fix: "A request sees .args and .config, and a response sees the backend's JSON.",
    },
  },
)

/** Rules for a template that parses, but goes wrong when it runs. */
export const EVALUATION = defineRules(
  { family: 'higress', severity: 'warning', source: SOURCES.evaluation },
  {
    pipe: {
      code: 'higress/unsupported-pipe',
      title: 'A value is piped into a function that cannot take it',
      fix: 'Write the value as an argument.',
    },
    count: {
      code: 'higress/argument-count',
      title: 'A template passes the wrong number of arguments',
      fix: 'Correct the arguments. A call that is itself an argument needs parentheses.',
    },
    json: {
      code: 'higress/double-encoded-json',
      title: 'toJson is given a list or a mapping',
      fix: 'Remove the function: a list or a mapping is printed as JSON already.',
    },
    template: {
      code: 'higress/undefined-template',
      title: 'A template calls one that is not defined',
      fix: 'Define it in the same string, with {{define}}.',
    },
    variable: {
      code: 'higress/undeclared-variable',
      title: 'A variable is used before it is declared',
      fix: 'Declare it with := first.',
    },
  },
)

const TABLES = [LOADING, STRICTER, SERVER, SECURITY, REQUEST, DATA, EVALUATION]

/** An error is what Higress refuses to load. Whatever loads is at most a warning. */
export const HIGRESS_RULES: readonly Rule[] = TABLES.flatMap(Object.values)
