"""Shows turns in a terminal, and takes typed lines."""

import asyncio
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Turn
from housecall.frontends.printing import printable
from housecall.languages.language import Language, Phrase, phrase

if TYPE_CHECKING:
    from rich.console import Console


class Terminal:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._changes: list[str] = []

    def tell(self, what: Phrase | str, style: str | None = None) -> None:
        self._print(f"{printable(self._language.say(what))}\n", style)

    def suggest(self, wake_phrase: str | None, listening: bool, *, is_demo: bool) -> None:
        if listening:
            self.tell(phrase("terminal.say_wake", wake=wake_phrase) if wake_phrase else phrase("terminal.say"), "bold")
        else:
            self.tell(phrase("terminal.type"), "bold")
        suggestions = phrase("terminal.demo_suggestions") if is_demo else phrase("terminal.suggestions")
        for sentence in self._language.say(suggestions).splitlines():
            self.tell(f"  {sentence}", "cyan")
        self.tell("")

    def note_change(self, device: str, state: str) -> None:
        self._changes.append(f"{device}: {state}")

    def show(self, turn: Turn) -> None:
        if turn.request.text:
            self._row("heard", turn.request.text, "bold")
        for call in turn.calls:
            given = (f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in call.arguments.items())
            self._row("call", f"{call.name}({', '.join(given)})  [{turn.route}]", "cyan")
        for message in turn.published:
            self._row("sent", f"{message.topic}  {message.payload}", "magenta")
        while self._changes:
            self._row("device", self._changes.pop(0), "yellow")
        self._row("reply", turn.reply, "green")
        self.tell("")

    def _row(self, label: str, text: str, style: str) -> None:
        self._print(self._language.say(phrase(f"terminal.{label}")), "dim")
        self.tell(text, style)

    def _print(self, text: str, style: str | None) -> None:
        with suppress(OSError):  # a terminal that closes in the middle of a turn
            self._console.print(text, style=style, end="")

    @cached_property
    def _console(self) -> "Console":
        from rich.console import Console  # which a service never needs

        return Console(soft_wrap=True, highlight=False, markup=False, emoji=False)


class Keyboard:
    """Typed lines. There is one for the whole process, as a thread that waits for a line cannot be stopped."""

    def __init__(self, on_end: Callable[[], None]) -> None:
        self._on_end = on_end
        self._lines: asyncio.Queue[bytes] | None = None
        self._is_attended = False  # a service's input is just empty, and its end means nothing

    async def serve(self, assistant: Assistant) -> None:
        if self._lines is None:
            self._lines, self._is_attended = _read_lines(), sys.stdin.isatty()
        while line := await self._lines.get():
            if text := line.decode(sys.stdin.encoding, errors="replace").strip():
                self._is_attended = True
                await assistant.answer(Request(text, conversation="terminal"))
        if self._is_attended:
            self._on_end()


def has_terminal() -> bool:
    """Whether this process belongs to a terminal that is still open."""
    try:
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


def _read_lines() -> asyncio.Queue[bytes]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        # Unbuffered, as Python cannot exit while a thread holds the lock of sys.stdin.
        with suppress(OSError, RuntimeError), open(0, "rb", buffering=0, closefd=False) as typed:
            while line := typed.readline():
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    if hasattr(signal, "SIGTTIN"):
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a shell would stop us once in the background
    threading.Thread(target=read, name="typed lines", daemon=True).start()
    return lines
