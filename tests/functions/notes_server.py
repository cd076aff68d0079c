"""An MCP server made with the official SDK. With a port as its argument it serves HTTP, and otherwise stdio."""

import os
import sys
import time
from pathlib import Path

from mcp.server import MCPServer
from mcp.types import EmbeddedResource, TextResourceContents, ToolAnnotations
from pydantic import BaseModel

server = MCPServer("notes", log_level="ERROR")
reads = server.tool(annotations=ToolAnnotations(read_only_hint=True))
notes = Path("notes.txt")


class Reminder(BaseModel):
    text: str
    tags: list[str] = []


@reads
def read_notes() -> str:
    """Read out the notes."""
    return notes.read_text() if notes.exists() else "There are none."


@server.tool()
def add_note(text: str) -> None:
    """Add a note."""
    notes.write_text(text)


@server.tool()
def file_reminders(reminders: list[Reminder], copies: int | None = None) -> str:
    """File some memos."""
    return f"Filed {reminders[0].tags[0]} {copies} times."


@reads
def get_state() -> dict:
    """Tell the sync status."""
    return {"sync_status": "fine", "token": os.environ.get("NOTES_TOKEN"), "other": os.environ.get("OTHER_TOKEN")}


@reads
def find_drafts() -> list[str]:
    """Find the drafts."""
    return []


@reads
def fetch_recipe() -> EmbeddedResource:
    """Fetch the recipe."""
    return EmbeddedResource(type="resource", resource=TextResourceContents(uri="file:///recipe.txt", text="Two eggs."))


@reads
async def misbehave(how: str) -> str:
    """Misbehave."""
    if how == "die":
        os._exit(1)
    if how == "freeze":
        time.sleep(600)  # noqa: ASYNC251
    raise ValueError(how)


def needing_a_key(app):
    async def guarded(scope, receive, send):
        if scope["type"] != "http" or (b"authorization", b"Bearer s3cret") in scope["headers"]:
            return await app(scope, receive, send)
        await send({"type": "http.response.start", "status": 401})
        return await send({"type": "http.response.body"})

    return guarded


if sys.argv[1:]:
    import uvicorn

    uvicorn.run(needing_a_key(server.streamable_http_app()), host="127.0.0.1", port=int(sys.argv[1]), log_level="error")
else:
    server.run()
