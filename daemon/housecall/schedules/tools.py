"""The desk's methods as tools."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from housecall.calls.function import Fields, fields_of, summary_of
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result, Tool
from housecall.languages.language import Phrase, phrase
from housecall.schedules.choosing import by_ids
from housecall.schedules.desk import Desk, Told
from housecall.schedules.phrasing.said import Unclear
from housecall.schedules.wording import length
from housecall.store.schedules import Entry


class DeskTool(Tool):
    def __init__(self, body: Callable[..., Awaitable[Told]], desk: Desk) -> None:
        super().__init__(body.__name__, summary_of(body))
        self.read_only = self.name.startswith(("get_", "list_"))
        self._body = body
        self._book = desk.book
        self._chooser = desk.chooser
        self._wording = desk.wording
        self._language = desk.patterns.language
        self._patterns = desk.patterns

    def fields(self) -> Fields:
        return fields_of(self._body, skip=1)

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        try:
            async with self._book.writing:
                told = await self._body(asker, **arguments)
        except Refusal as refusal:
            return Result(refusal.reason, failed=True)
        except Unclear as unclear:
            return Result(unclear.question, failed=True)
        return Result(self._language.join(list(map(self._language.say, told))))

    def removes(self, arguments: Mapping[str, Any]) -> list[Entry]:
        """The entries that would go if it ran now."""
        if self.name != "cancel_schedule":
            return []
        choice = self._chooser.choose(arguments["which"])
        is_clear = choice.is_plural or len(choice.entries) == 1
        return self._book.after_cancelling(choice.entries, arguments["once"])[0] if is_clear else []

    def pinned(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """So that a yes is to the entries that were named, and to none that is set meanwhile."""
        return {**arguments, "which": by_ids(self._chooser.choose(arguments["which"]).entries)}

    def deed(self, arguments: Mapping[str, Any]) -> Phrase | None:
        """For the question that asks for a yes."""
        if entries := self.removes(arguments):
            return self._wording.cancelling(entries)
        if self.name == "set_timer":
            return phrase("schedule.set_timer", length=length(arguments["seconds"]))
        if self.name in ("set_alarm", "set_reminder"):
            return phrase(f"schedule.{self.name}", when=arguments["when"])
        return None

    def could_serve(self, text: str) -> bool:
        return self._patterns.hints(self.name, text)


def tools_of(desk: Desk) -> list[DeskTool]:
    bodies = (getattr(desk, name) for name, member in vars(Desk).items() if name[0] != "_" and callable(member))
    return [DeskTool(body, desk) for body in bodies]
