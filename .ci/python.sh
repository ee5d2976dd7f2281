#!/usr/bin/env bash
# Installs a Python with the MCP SDK and FastMCP in the given folder, for the tests that run their servers.
set -euo pipefail
micromamba create -q -y -p "$1" --override-channels -c conda-forge python=3.12 mcp=1.28.1 fastmcp=3.1.0 uvicorn
