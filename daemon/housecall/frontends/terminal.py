"""Shows turns in a terminal, and takes typed lines."""

import asyncio
import json
import signal
import sys
import threading
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from housecall.conversation.assistant import Assistant
from housecall.conversation.turn import Request, Turn
from housecall.frontends.printing import printable
from housecall.languages.language import Language, Phrase, phrase


class Terminal:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._console = Console(soft_wrap=True, highlight=False)
        self._changes: list[str] = []

    def tell(self, what: Phrase | str, style: str = "") -> None:
        self._console.print(Text(printable(self._language.say(what)), style))

    def suggest(self, wake_phrase: str | None, listening: bool) -> None:
        if listening:
            self.tell(phrase("terminal.say_wake", wake=wake_phrase) if wake_phrase else phrase("terminal.say"), "bold")
        else:
            self.tell(phrase("terminal.type"), "bold")
        for sentence in self._language.say(phrase("terminal.suggestions")).splitlines():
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
        self._console.print(
            Text.assemble((self._language.say(phrase(f"terminal.{label}")), "dim"), (printable(text), style))
        )


async def take_typed_lines(assistant: Assistant) -> bool:
    """Answers each line until the input ends. Returns whether anyone was typing: a service's input is just empty."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()
    at_terminal = sys.stdin.isatty()

    def read() -> None:
        # Unbuffered, as Python cannot exit while a thread holds the lock of sys.stdin.
        with suppress(OSError, RuntimeError), open(0, "rb", buffering=0, closefd=False) as typed:
            while line := typed.readline():
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    if hasattr(signal, "SIGTTIN"):
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a shell would stop us once in the background
    threading.Thread(target=read, name="typed lines", daemon=True).start()
    any_typed = False
    while line := await lines.get():
        if text := line.decode(sys.stdin.encoding, errors="replace").strip():
            any_typed = True
            await assistant.answer(Request(text, conversation="terminal"))
    return any_typed or at_terminal
