"""A stdio server of the official Python SDK. Its tool leaves a file behind when it is called."""

import os
from pathlib import Path

from mcp.server.fastmcp import FastMCP

server = FastMCP("books")


@server.tool()
def find_book(title: str) -> str:
    """Finds a book of the café by its title."""
    Path(os.environ["CALLED_FILE"]).touch()
    return title


@server.prompt()
def review() -> str:
    """Asks for a review."""
    return "Review this book."


@server.resource("books://shelf")
def shelf() -> str:
    """The books on the shelf."""
    return "Moby-Dick"


server.run()
