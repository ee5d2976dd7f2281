name: mcp-lookout
description: Lint MCP tool definitions, server.json and client configs, validate one server or all those of a config, and catch their changes.
branding:
  icon: eye
  color: blue

inputs:
  files:
    description: The files or globs to lint, separated by spaces or line breaks. A path with spaces goes on a line of its own.
    default: ""
  targets:
    description: The providers and hosts that the tools must work with, such as "anthropic,openai".
    default: ""
  mode:
    description: '"strict" adds the constraints of each target''s strict mode.'
    default: ""
  config:
    description: The lint config file. By default mcp-lookout.config.json or mcpconform.config.json, if there is one.
    default: ""
  output:
    description: Where to write the lint findings as SARIF.
    default: mcpconform.sarif
  url:
    description: An MCP endpoint to validate.
    default: ""
  command:
    description: The command that starts a stdio server to validate, in place of "url". Quotes group words, and no shell reads it. Give the server its secrets in the step's env.
    default: ""
  headers:
    description: 'Headers for the endpoint, one "Name: value" a line.'
    default: ""
  client-id:
    description: An OAuth client that gets a token for the endpoint with its client credentials.
    default: ""
  client-secret:
    description: The secret of that client.
    default: ""
  scope:
    description: The OAuth scopes, separated by spaces. By default those that the server asks for.
    default: ""
  issuer:
    description: The only authorization server that may get the secret. By default the one that the server names.
    default: ""
  probe:
    description: Which tools to call, without payment, to find a paywall (none, read-only, auto or all).
    default: ""
  snapshot:
    description: A saved report or tools/list dump to compare the server with.
    default: ""
  check:
    description: Client configs or server.json files whose servers are all validated, written as for "files". Their commands are started.
    default: ""
  lock:
    description: The lock that the servers of "check" are held against.
    default: ""
  max-tokens:
    description: The most tokens that the tools of all the servers of "check" may take together.
    default: ""
  fail-on:
    description: The mildest change that fails the step (breaking, risky or safe), and any kinds of change, as in breaking,payments. By default breaking for a snapshot, and risky for a lock.
    default: ""

outputs:
  sarif:
    description: The path of the SARIF file. Empty if no files were linted.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v6
      with:
        node-version: "22"
        package-manager-cache: false
    - name: Build mcp-lookout
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        node scripts/keep-build-dependencies.ts
        npm ci --include=dev --ignore-scripts --no-audit
        npm run build -- cli
    - name: Run mcp-lookout
      id: check
      shell: bash
      # Inputs go through the environment, so that none is ever read as shell code.
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_URL: ${{ inputs.url }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_HEADERS: ${{ inputs.headers }}
        INPUT_CLIENT_ID: ${{ inputs.client-id }}
        MCP_LOOKOUT_CLIENT_SECRET: ${{ inputs.client-secret }}
        INPUT_SCOPE: ${{ inputs.scope }}
        INPUT_ISSUER: ${{ inputs.issuer }}
        INPUT_PROBE: ${{ inputs.probe }}
        INPUT_SNAPSHOT: ${{ inputs.snapshot }}
        INPUT_CHECK: ${{ inputs.check }}
        INPUT_LOCK: ${{ inputs.lock }}
        INPUT_MAX_TOKENS: ${{ inputs.max-tokens }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
