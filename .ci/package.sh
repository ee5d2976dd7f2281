#!/usr/bin/env bash
# Installs the package in an empty folder with the host's Node, and runs validate, check, scan and the library on live servers.
# Usage: package.sh SCRATCH_FOLDER [SPEC]. SPEC may be a git URL. Without it, a tarball is packed.
set -euo pipefail
root=$PWD
spec=${2:-$1/$(npm pack --silent --pack-destination "$1" | tail -n 1)}
mkdir "$1/consumer"
cd "$1/consumer"

echo '{ "private": true, "type": "module" }' >package.json
npm install --engine-strict --no-audit --no-fund "$spec"
test "$(ls node_modules)" = mcp-lookout
grep -q '"pkg:npm/zod@' node_modules/mcp-lookout/dist/sbom.cdx.json

"$root/node_modules/.bin/node" --input-type=module -e "
  const { startExampleServer } = await import('$root/examples/server.ts')
  console.log((await startExampleServer(0)).address().port)
" >port &
server=$!
trap 'kill $server' EXIT
for _ in $(seq 150); do [ -s port ] || sleep 0.2; done
endpoint="http://127.0.0.1:$(cat port)/mcp"

node_modules/.bin/mcp-lookout validate "$endpoint" 2>stderr.txt | tee report.txt
grep -q '0.01 USDC on Base' report.txt
diff /dev/null stderr.txt

node_modules/.bin/mcp-lookout validate "$endpoint" --format html --out report.html
for part in '<style' '<script' '0.01 USDC on Base'; do grep -q "$part" report.html; done

cat >mcp.json <<JSON
{ "mcpServers": {
  "books": { "command": "$root/node_modules/.bin/node", "args": ["$root/examples/stdio-server.ts"] },
  "weather": { "type": "http", "url": "$endpoint" }
} }
JSON
node_modules/.bin/mcp-lookout check mcp.json --lock mcp.lock.json --update
node_modules/.bin/mcp-lookout check mcp.json --lock mcp.lock.json | tee check.txt
grep -q '^pass: 2 servers (2 pass), 3 tools' check.txt

echo "$endpoint" | node_modules/.bin/mcp-lookout scan - --allow-private --out scan.jsonl --html site
grep -q '"state":"up"' scan.jsonl
grep -q "$endpoint" site/index.html

cat >use.ts <<'TS'
import { type Report, validate } from 'mcp-lookout'
export const check = (endpoint: string): Promise<Report> => validate({ endpoint, targets: ['openai'] })
TS
"$root/node_modules/.bin/node" "$root/node_modules/typescript/bin/tsc" --strict --module nodenext --target es2022 use.ts
node --input-type=module -e "
  const { verdict } = await (await import('./use.js')).check('$endpoint')
  console.log('Through import, on Node', process.version + ':', verdict)
  process.exitCode = verdict === 'pass' ? 0 : 1
"

cat >use-node.ts <<'TS'
import { type Report, validate } from 'mcp-lookout/node'
export const check = (command: string[]): Promise<Report> => validate({ command, timeout: 30_000 })
TS
"$root/node_modules/.bin/node" "$root/node_modules/typescript/bin/tsc" --strict --module nodenext --target es2022 use-node.ts
node --input-type=module -e "
  const command = ['$root/node_modules/.bin/node', '$root/examples/stdio-server.ts']
  const { verdict, protocol } = await (await import('./use-node.js')).check(command)
  console.log('Through mcp-lookout/node, over', protocol.transport + ':', verdict)
  process.exitCode = verdict === 'pass' ? 0 : 1
"
