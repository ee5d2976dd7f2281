"""Serves one small library with the Python SDK or FastMCP, on loopback, and prints its port.

Usage: python_server.py sdk|fastmcp stateful|stateless|sse|oauth [ISSUER]
"""

import socket
import sys

import uvicorn
from pydantic import BaseModel

library, mode, *issuer = sys.argv[1:]
listener = socket.create_server(("127.0.0.1", 0))
port = listener.getsockname()[1]
origin = f"http://127.0.0.1:{port}"
TOKEN = "the-right-token"


class Book(BaseModel):
    title: str
    year: int | None = None


def stock(server):
    @server.tool(annotations={"readOnlyHint": True})
    def find_book(title: str) -> Book:
        """Finds a book by its title."""
        return Book(title=title)

    @server.tool()
    def list_shelves() -> list[str]:
        """Lists the shelves of the library."""
        return ["fiction", "science"]

    @server.resource("library://hours")
    def hours() -> str:
        """The opening hours."""
        return "Nine to five."

    @server.resource("library://books/{title}")
    def book(title: str) -> str:
        """One book."""
        return title

    @server.prompt()
    def recommend() -> str:
        """Asks for a book to read."""
        return "Recommend a book."

    return server


def sdk_app():
    from mcp.server.auth.provider import AccessToken
    from mcp.server.auth.settings import AuthSettings
    from mcp.server.fastmcp import FastMCP

    class Verifier:
        async def verify_token(self, token):
            return AccessToken(token=token, client_id="test", scopes=[]) if token == TOKEN else None

    options = {"stateless_http": mode == "stateless"}
    if mode == "oauth":
        options["token_verifier"] = Verifier()
        options["auth"] = AuthSettings(issuer_url=issuer[0], resource_server_url=f"{origin}/mcp")
    server = stock(FastMCP("library", **options))
    return server.sse_app() if mode == "sse" else server.streamable_http_app()


def fastmcp_app():
    from fastmcp import FastMCP
    from fastmcp.server.auth import AccessToken
    from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
    from mcp.server.auth.settings import ClientRegistrationOptions

    auth = None
    if mode == "oauth":
        auth = InMemoryOAuthProvider(origin, client_registration_options=ClientRegistrationOptions(enabled=True))
        auth.access_tokens[TOKEN] = AccessToken(token=TOKEN, client_id="test", scopes=[])
    server = stock(FastMCP("library", auth=auth))
    return server.http_app(transport="sse") if mode == "sse" else server.http_app(stateless_http=mode == "stateless")


app = sdk_app() if library == "sdk" else fastmcp_app()
print(port, flush=True)
uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])
