"""The functions that make, list, change and cancel automations."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field

from housecall.automations.automations import Automations
from housecall.automations.drafting import LONGEST_S, Draft, Drafter, DraftStep
from housecall.automations.triggers import holds
from housecall.automations.wording import AutomationWording
from housecall.calls.function import Fields, Parameter
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result, Tool
from housecall.functions.readings import roles_in
from housecall.languages.language import Language, Phrase, and_more, phrase
from housecall.store.automations import Automation, Event
from housecall.understanding.automation_choice import chosen_by, question_among

_MOST_READ_OUT = 5
_MOST_NAMED = 2
_WHICH = 'Words for it, such as a device\'s name; "all"; or ids, as in "#3 #4"'


def _field(kind: Any, default: object, description: str, **limits: Any) -> tuple[Any, Any]:
    return Annotated[kind, Field(description=description, **limits)], default


class AutomationTool(Tool):
    def __init__(
        self,
        name: str,
        description: str,
        automations: Automations | None,
        wording: AutomationWording,
        language: Language,
    ) -> None:
        """With no `automations`, this is no daemon, and nothing could keep watch."""
        super().__init__(name, description)
        self._if_watching, self._wording, self._language = automations, wording, language

    @property
    def _automations(self) -> Automations:
        if self._if_watching is None or self._if_watching.read_fault:
            raise Refusal("automations_unreadable" if self._if_watching else "no_watch")
        return self._if_watching

    def could_serve(self, text: str) -> bool:
        return "automation" in roles_in(text, "hint")

    def settled(self, arguments: Mapping[str, Any], here: str | None) -> Mapping[str, Any]:
        found, is_plural = chosen_by(arguments["which"], self._automations.by_id.values())
        if not found:
            raise Refusal("no_such_automation" if self._automations.by_id else "no_automations")
        if len(found) > 1 and not (is_plural or self.read_only):
            raise Refusal("not_available", why=question_among(found))
        return {**arguments, "ids": [one.id for one in found]}

    def _chosen(self, arguments: Mapping[str, Any]) -> list[Automation]:
        """Those that are still there."""
        return [one for key in arguments["ids"] if (one := self._automations.by_id.get(key))]

    async def _change(self, put: Sequence[Automation], drop: Sequence[Automation], told: list[Phrase]) -> Result:
        if not (put or drop):
            raise Refusal("no_such_automation")
        automations = self._automations
        earlier = [old for one in put if (old := automations.by_id.get(one.id))]
        added = [one for one in put if one.id not in automations.by_id]
        await automations.change(put, [one.id for one in drop])

        async def undo() -> Result:
            """One that has run its once since stays gone."""
            went = [one for one in added if one.id in automations.by_id]
            back = [*drop, *(one for one in earlier if one.id in automations.by_id)]
            await automations.change(back, [one.id for one in went])
            told = [_counted("automation.cancelled", went)] * bool(went) + self._describe_all(back)
            return Result(self._language.say_all(told or [phrase("turn.cannot_undo")]))

        return Result(self._language.say_all(told), undo=undo)

    def _describe_all(self, automations: Sequence[Automation]) -> list[Phrase]:
        told = map(self._wording.describe, automations[:_MOST_READ_OUT])
        return [*told, *and_more("entry.more", automations, _MOST_READ_OUT)]


class AddAutomation(AutomationTool):
    def __init__(self, automations: Automations | None, drafter: Drafter) -> None:
        description = "Make calls, or tell the user, when a device changes. It never unlocks or opens what needs a yes."
        super().__init__("add_automation", description, automations, drafter.wording, drafter.language)
        self._drafter = drafter

    def fields(self) -> Fields:
        return {
            "devices": _field(list[str], ..., "The names of those to watch", min_length=1, max_length=2000),
            "event": _field(Event, ..., "What one of them must change to"),
            "value": _field(float | None, None, "For above, below, at_least and at_most"),
            "unit": _field(Literal["°C", "°F", "W", "kW"] | None, None, "Of the value, if not the device's own"),
            "seconds": _field(int, 0, "For how long it must stay so", ge=0, le=LONGEST_S),
            "after": _field(str | None, None, 'Only from this time of day: "22:00" or "sunset"'),
            "before": _field(str | None, None, "Only up to this time of day"),
            "until": _field(str | None, None, 'When it ends: "06:00" or "in 3600s"'),
            "calls": _field(list[DraftStep], [], "What to do. With none, the user is told", max_length=50),
            "tell": _field(bool, False, "Tell the user as well"),
            "text": _field(str, "", "What to remind the user of"),
            "everyone": _field(bool, False, "Tell every room"),
            "once": _field(bool, False, "Only the next time"),
            "room": _field(str | None, None, "The room that the calls mean, if they name none"),
        }

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        own = super().parameters
        return own | {"calls": replace(own["calls"], shape={"items": DraftStep.model_json_schema()})}

    def settled(self, arguments: Mapping[str, Any], here: str | None) -> Mapping[str, Any]:
        return {**arguments, "draft": self._drafter.draft(arguments, here), "automations": self._automations}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return self._wording.as_an_action(arguments["draft"].automation)

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        draft: Draft = arguments["draft"]
        automation = self._automations.numbered(draft.automation)
        remarks = filter(None, (draft.remark, self._remark_on_the_present(automation)))
        return await self._change([automation], [], [self._wording.describe(automation), *remarks])

    def _remark_on_the_present(self, automation: Automation) -> Phrase | None:
        """Nobody should wait for a washer that is not running."""
        trigger, drafter = automation.trigger, self._drafter
        is_so = holds(trigger, [*trigger.devices], drafter.home, drafter.settings.idle_watts, has_held=False)
        if not is_so or len(trigger.devices) > 1:
            return None
        if trigger.event == "done":
            return phrase("automation.not_running")
        if trigger.seconds:
            return phrase("automation.counting")
        return phrase("automation.so_already") if automation.tells else None


class ListAutomations(AutomationTool):
    read_only = True

    def __init__(self, automations: Automations | None, wording: AutomationWording, language: Language) -> None:
        super().__init__(
            "list_automations", "Tell what is to happen when devices change.", automations, wording, language
        )

    def fields(self) -> Fields:
        return {"which": _field(str, "", _WHICH)}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("automation.list")

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        return Result(self._language.say_all(self._describe_all(self._chosen(arguments))))


class ChangeAutomation(AutomationTool):
    def __init__(self, automations: Automations | None, wording: AutomationWording, language: Language) -> None:
        description = "Pause or resume an automation, or make it hold once or every time."
        super().__init__("change_automation", description, automations, wording, language)

    def fields(self) -> Fields:
        return {
            "which": _field(str, ..., _WHICH),
            "to": _field(Literal["paused", "active", "once", "always"], ..., "What it is to be"),
        }

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return _counted(f"automation.make_{arguments['to']}", self._chosen(arguments))

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        to = arguments["to"]
        changes = {"once": to == "once"} if to in ("once", "always") else {"paused": to == "paused", "ran_away": False}
        chosen = self._chosen(arguments)
        changed = [one.but(**changes) for one in chosen]
        is_counted = to == "paused" or (to == "active" and len(chosen) > 1 and any(one.paused for one in chosen))
        told = [_counted(f"automation.made_{to}", changed)] if is_counted else self._describe_all(changed)
        return await self._change(changed, [], told)


class CancelAutomation(AutomationTool):
    def __init__(self, automations: Automations | None, wording: AutomationWording, language: Language) -> None:
        super().__init__("cancel_automation", "Cancel an automation.", automations, wording, language)

    def fields(self) -> Fields:
        return {"which": _field(str, ..., _WHICH)}

    def asks_first(self, arguments: Mapping[str, Any]) -> bool:
        return len(arguments["ids"]) > 1

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return _counted("automation.cancel", self._chosen(arguments))

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        chosen = self._chosen(arguments)
        return await self._change([], chosen, [_counted("automation.cancelled", chosen)])


def _counted(key: str, automations: Sequence[Automation]) -> Phrase:
    if len(automations) > _MOST_NAMED or not automations:
        return phrase(key, which=phrase("automation.counted", count=len(automations)))
    return phrase(key, which=[phrase("automation.named", title=one.title) for one in automations])
