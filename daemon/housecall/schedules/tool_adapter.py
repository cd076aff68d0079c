"""The methods of `ScheduleTools` as tools."""

from collections.abc import Mapping
from typing import Any

from housecall.calls.method_tool import Method, MethodTool
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result
from housecall.calls.when import When
from housecall.languages.language import Phrase, phrase
from housecall.schedules.choosing import by_ids
from housecall.schedules.operations import MOST_READ_OUT, ScheduleTools
from housecall.schedules.phrasing.times import times_of
from housecall.schedules.wording import length
from housecall.store.schedules import Entry


class ScheduleTool(MethodTool):
    def __init__(self, body: Method, operations: ScheduleTools) -> None:
        super().__init__(body, read_only=body.__name__ == "list_schedules")
        self._schedules = operations.schedules
        self._chooser = operations.chooser
        self._wording = operations.wording
        self._language = operations.language

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        async with self._schedules.writing:
            return await super().run(arguments, asker)

    def removes(self, arguments: Mapping[str, Any]) -> list[Entry]:
        """The entries that would go if it ran now."""
        if self.name != "cancel_schedule":
            return []
        choice = self._chooser.choose(arguments["which"])
        is_clear = choice.is_plural or len(choice.entries) == 1
        return self._schedules.after_cancelling(choice.entries, arguments["once"])[0] if is_clear else []

    def pinned(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """So that a yes is to the entries that were named, and to none that is set meanwhile."""
        return {**arguments, "which": by_ids(self._chooser.choose(arguments["which"]).entries)}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        if entries := self.removes(arguments):
            return self._wording.cancelling(entries)
        if self.name == "set_timer":
            return phrase("schedule.set_timer", length=length(arguments["seconds"]))
        if self.name in ("set_alarm", "set_reminder"):
            return phrase(f"schedule.{self.name}", when=self._when(arguments["when"]))
        entries = self._chooser.choose(arguments["which"]).entries[:MOST_READ_OUT] if "which" in arguments else []
        names = [*map(self._wording.name, entries)] or phrase("action.none")
        if self.name == "change_schedule" and (seconds := arguments["add_seconds"]):
            return phrase(
                "action.later" if seconds > 0 else "action.sooner", entries=names, length=length(abs(seconds))
            )
        if self.name == "change_schedule":
            return phrase("action.move", entries=names, when=self._when(arguments["when"]))
        is_special = arguments.get("resume") or arguments.get("once")
        return phrase(f"action.{self.name}{'_otherwise' * bool(is_special)}", entries=names)

    def _when(self, words: str) -> object:
        try:
            return self._wording.when(When.parse(words))
        except (ValueError, Refusal):
            return words

    def could_serve(self, text: str) -> bool:
        return times_of(text, self._language.code).patterns.hints(self.name, text)


def tools_of(operations: ScheduleTools) -> list[ScheduleTool]:
    bodies = (
        getattr(operations, name) for name, member in vars(ScheduleTools).items() if name[0] != "_" and callable(member)
    )
    return [ScheduleTool(body, operations) for body in bodies]
