import { spawnSync } from 'node:child_process'

const HAS_PACKAGES = `import importlib.util as u, sys
sys.exit(not all(u.find_spec(name) for name in ('mcp', 'fastmcp', 'uvicorn')))`

/**
 * A Python that has the MCP SDK, FastMCP and uvicorn, for `describe.skipIf(!python)`: the one that MCP_PYTHON names, or
 * else `python3`. Where REQUIRE_TEST_PROGRAMS is set, a missing one is a failure.
 */
export function findMcpPython() {
  const python = process.env.MCP_PYTHON || 'python3'
  if (spawnSync(python, ['-c', HAS_PACKAGES]).status === 0) return python
  const lack = `${python} cannot import mcp, fastmcp and uvicorn. Set MCP_PYTHON to a Python that can`
  if (process.env.REQUIRE_TEST_PROGRAMS) throw new Error(lack)
  process.stderr.write(`SKIPPED: a suite that needs the Python SDK, since ${lack}\n`)
  return undefined
}
