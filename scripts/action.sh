#!/usr/bin/env bash
# The commands of action.yml. Every check runs, and the first that fails gives the exit code.
set -o pipefail
shopt -s globstar 2>/dev/null # The bash of macOS has none.

summary=${GITHUB_STEP_SUMMARY:-/dev/null}
status=0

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

lint_files() {
  local files=() line
  while IFS= read -r line; do
    line=${line%$'\r'}
    # shellcheck disable=SC2206 # A line that is no path is split into words, and its globs are expanded.
    if [ -e "$line" ]; then files+=("$line"); else files+=($line); fi
  done <<<"$INPUT_FILES"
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

check_server() {
  local flags=(--format=markdown ${INPUT_PROBE:+"--probe=$INPUT_PROBE"}) header
  while IFS= read -r header; do
    if [ -n "${header//[[:space:]]/}" ]; then flags+=("--header=${header%$'\r'}"); fi
  done <<<"$INPUT_HEADERS"

  run_and_summarise validate "${flags[@]}" ${INPUT_TARGETS:+"--target=$INPUT_TARGETS"} ${INPUT_MODE:+"--mode=$INPUT_MODE"} \
    ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} -- "$INPUT_URL"
  if [ -n "$INPUT_SNAPSHOT" ]; then
    run_and_summarise compare "${flags[@]}" ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"} -- "$INPUT_SNAPSHOT" "$INPUT_URL"
  fi
}

if [ -n "$INPUT_SNAPSHOT" ] && [ -z "$INPUT_URL" ]; then refuse 'The input "snapshot" needs a "url" to compare with.'; fi
if [ -z "$INPUT_FILES$INPUT_URL" ]; then refuse 'Give the input "files", "url" or both.'; fi

# Findings quote other people's text, which the runner must not take for workflow commands.
resume=$(node -p 'require("node:crypto").randomUUID()')
echo "::stop-commands::$resume"
if [ -n "$INPUT_FILES" ]; then lint_files; fi
if [ -n "$INPUT_URL" ]; then check_server; fi
echo "::$resume::"
exit "$status"
