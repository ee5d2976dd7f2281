"""A legacy server with no SDK. Like many such, it ignores methods that it does not know."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "books", "version": "1.0.0"},
    },
    "tools/list": {
        "tools": [
            {
                "name": "list_books",
                "description": "Lists the books of the café.",
                "inputSchema": {"type": "object", "additionalProperties": False},
            }
        ]
    },
}

for line in sys.stdin:
    request = json.loads(line)
    if request["method"] in RESULTS:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": RESULTS[request["method"]]}), flush=True)
