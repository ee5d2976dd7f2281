#!/usr/bin/env bash
# The commands of action.yml. Every check runs, and the first that fails gives the exit code.
set -o pipefail
shopt -s globstar 2>/dev/null # The bash of macOS has none.

summary=${GITHUB_STEP_SUMMARY:-/dev/null}
status=0
# The servers that we start inherit our environment, and these headers are for another.
export -n INPUT_HEADERS

lookout() {
  node "$GITHUB_ACTION_PATH/dist/cli.js" "$@"
}

keep_first_failure() {
  if [ "$status" -eq 0 ]; then status=$1; fi
}

refuse() {
  echo "mcp-lookout: $1" >&2
  exit 2
}

read_files() {
  local line
  files=()
  while IFS= read -r line; do
    line=${line%$'\r'}
    # shellcheck disable=SC2206 # A line that is no path is split into words, and its globs are expanded.
    if [ -e "$line" ]; then files+=("$line"); else files+=($line); fi
  done <<<"$1"
}

lint_files() {
  read_files "$INPUT_FILES"
  local flags=(${INPUT_TARGETS:+"--target=$INPUT_TARGETS"} ${INPUT_MODE:+"--mode=$INPUT_MODE"})
  flags+=(${INPUT_CONFIG:+"--config=$INPUT_CONFIG"})
  local sarif=${INPUT_OUTPUT:-mcpconform.sarif}

  lookout lint "${flags[@]}" -- "${files[@]}"
  keep_first_failure $?
  # These two runs would repeat what the first said on standard error.
  lookout lint "${flags[@]}" --format=markdown -- "${files[@]}" >>"$summary" 2>/dev/null
  mkdir -p -- "$(dirname -- "$sarif")"
  if lookout lint "${flags[@]}" --format=sarif -- "${files[@]}" >"$sarif" 2>/dev/null || [ -s "$sarif" ]; then
    echo "sarif=$sarif" >>"${GITHUB_OUTPUT:-/dev/null}"
  else
    keep_first_failure 2
  fi
}

# Runs once for both the log and the job summary, to spare the server.
run_and_summarise() {
  echo >>"$summary"
  lookout "$@" | tee -a "$summary"
  keep_first_failure $?
}

# xargs splits at spaces and honours quotes, but expands nothing, so no secret of the environment becomes an argument.
read_command() {
  local words word
  words=$(printf '%s' "${INPUT_COMMAND//$'\r'/}" | xargs printf '%s\n') || refuse 'The input "command" has an unclosed quote.'
  while IFS= read -r word; do server+=("$word"); done <<<"$words"
}

check_server() {
  local flags=(--format=markdown ${INPUT_PROBE:+"--probe=$INPUT_PROBE"})
  flags+=(${INPUT_CLIENT_ID:+"--client-id=$INPUT_CLIENT_ID"} ${INPUT_SCOPE:+"--scope=$INPUT_SCOPE"} ${INPUT_ISSUER:+"--issuer=$INPUT_ISSUER"})
  # Headers go through standard input, since every process can read another's arguments.
  if [ -n "${INPUT_HEADERS//[[:space:]]/}" ]; then flags+=(--header=@-); fi

  run_and_summarise validate "${flags[@]}" ${INPUT_TARGETS:+"--target=$INPUT_TARGETS"} ${INPUT_MODE:+"--mode=$INPUT_MODE"} \
    ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} -- "${server[@]}" <<<"$INPUT_HEADERS"
  if [ -n "$INPUT_SNAPSHOT" ]; then
    run_and_summarise compare "${flags[@]}" ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} "${INPUT_SNAPSHOT/#-/./-}" \
      -- "${server[@]}" <<<"$INPUT_HEADERS"
  fi
}

check_configs() {
  read_files "$INPUT_CHECK"
  local flags=(--format=markdown ${INPUT_PROBE:+"--probe=$INPUT_PROBE"} ${INPUT_MAX_TOKENS:+"--max-tokens=$INPUT_MAX_TOKENS"})
  flags+=(${INPUT_TARGETS:+"--target=$INPUT_TARGETS"} ${INPUT_MODE:+"--mode=$INPUT_MODE"} ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"})
  if [ -n "$INPUT_LOCK" ]; then flags+=("--lock=$INPUT_LOCK" ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"}); fi
  run_and_summarise check "${flags[@]}" -- "${files[@]}"
}

if [ -n "$INPUT_LOCK$INPUT_MAX_TOKENS" ] && [ -z "$INPUT_CHECK" ]; then
  refuse 'The inputs "lock" and "max-tokens" need "check".'
fi

if [ -n "$INPUT_CLIENT_ID$MCP_LOOKOUT_CLIENT_SECRET$INPUT_SCOPE$INPUT_ISSUER" ]; then
  if [ -z "$INPUT_URL" ]; then refuse 'The inputs "client-id", "client-secret", "scope" and "issuer" need a "url".'; fi
  if [ -z "$INPUT_CLIENT_ID" ] || [ -z "$MCP_LOOKOUT_CLIENT_SECRET" ]; then
    refuse 'OAuth needs both "client-id" and "client-secret". A secret is empty in a pull request from a fork.'
  fi
fi

server=()
if [ -n "$INPUT_URL" ]; then
  if [ -n "$INPUT_COMMAND" ]; then refuse 'Give either the input "url" or "command", not both.'; fi
  # Anything else would be taken for a program.
  [[ $INPUT_URL =~ ^[[:space:]]*([Hh][Tt][Tt][Pp][Ss]?://.*) ]] || refuse 'The input "url" must begin with http:// or https://.'
  server=("${BASH_REMATCH[1]}")
elif [ -n "$INPUT_COMMAND" ]; then
  read_command
elif [ -n "$INPUT_SNAPSHOT" ]; then
  refuse 'The input "snapshot" needs a "url" or a "command" to compare with.'
elif [ -z "$INPUT_FILES$INPUT_CHECK" ]; then
  refuse 'Give the input "files", "url", "command" or "check".'
fi

# Findings quote other people's text, which the runner must not take for workflow commands.
resume=$(node -p 'require("node:crypto").randomUUID()')
echo "::stop-commands::$resume"
if [ -n "$INPUT_FILES" ]; then lint_files; fi
if [ -n "$INPUT_URL$INPUT_COMMAND" ]; then check_server; fi
if [ -n "$INPUT_CHECK" ]; then check_configs; fi
echo "::$resume::"
exit "$status"
