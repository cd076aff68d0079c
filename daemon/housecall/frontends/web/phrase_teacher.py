"""Mends a missed sentence with an alias or a phrase, and offers the likeliest of each."""

from typing import Any

from housecall.calls.call import Call
from housecall.conversation.assistant import Assistant
from housecall.conversation.dry_run import DryRun, dry_run
from housecall.errors import HousecallError
from housecall.frontends.web.controls import controls
from housecall.frontends.web.feed import MOST_TURNS
from housecall.frontends.web.suggestions import description_of, likeliest_first
from housecall.languages.language import Phrase, phrase
from housecall.understanding.courtesy import phrase_key
from housecall.understanding.meaning import LONGEST_TEXT, Context
from housecall_devices.device import Device

_MOST_OFFERED = 8


class PhraseTeacher:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant, self._dialogue, self._language = assistant, assistant.dialogue, assistant.language
        self._offered: dict[str, list[Call]] = {}  # by what they do, as the page was told it

    async def respond(self, request: dict[str, Any]) -> Any:
        if any(isinstance(text, str) and len(text) > LONGEST_TEXT for text in map(request.get, ("heard", "search"))):
            raise self._refusal("turn.too_long", limit=LONGEST_TEXT)
        area = request["area"] if isinstance(request.get("area"), str) else self._assistant.area
        match request:
            case {"offer": "alias", "heard": str(heard), "search": str(search)}:
                name = self._dialogue.decider.interpreter.name_in(heard)
                devices = self._likely(search or name, area)
                return {"name": name, "choices": [{"key": d.id, "label": d.name, "note": d.room} for d in devices]}
            case {"offer": "phrase", "heard": str(heard), "search": str(search)}:
                self._check_teachable(heard, area)
                choices = [{"key": does, "label": does} for does in await self._offer(heard, search, area)]
                return {"choices": choices, "remark": self._why_not_offered(search, area)}
            case {"learn": "alias", "heard": str(heard), "key": str(device), "name": str(alias)}:
                await self._assistant.services["names"]({"device": device, "alias": alias})
                return self._from_now_on(heard, area)
            case {"learn": "phrase", "heard": str(heard), "key": str(does)} if does in self._offered:
                self._check_teachable(heard, area)
                await self._dialogue.decider.learned.learn(heard.strip(), self._offered[does])
                return self._from_now_on(heard, area)
            case _:
                raise self._refusal("page.bad_request")

    def _check_teachable(self, heard: str, area: str | None) -> None:
        if not phrase_key(heard):
            raise self._refusal("page.no_words")
        if not (forecast := self._forecast(heard, area)).can_be_taught:
            raise HousecallError(self._said([phrase("page.has_a_meaning"), *forecast.told]))

    def _why_not_offered(self, search: str, area: str | None) -> str:
        """Why what was typed is not the first of the choices."""
        if not search.strip() or description_of(self._dialogue, (forecast := self._forecast(search, area)).calls, area):
            return ""
        why = [phrase("page.not_lasting")] if forecast.calls else [phrase("page.no_command"), *forecast.told]
        return self._said(why)

    async def _offer(self, heard: str, search: str, area: str | None) -> list[str]:
        """What `search` would do as a sentence, or else what was done lately; then what the likely devices can do."""
        candidates = [self._forecast(search, area).calls] if search.strip() else await self._done_lately()
        for device in self._likely(search or heard, area):
            target = {"device": device.name, "room": device.room} if device.room else {"device": device.name}
            for control in controls(device, self._language):
                if control["type"] == "switch":
                    candidates += [[Call(control[way], target)] for way in ("on", "off")]
                elif control["type"] == "button":
                    candidates.append([Call(control["call"], control["arguments"] | target)])
        self._offered = {}
        for calls in candidates:
            if len(self._offered) < _MOST_OFFERED and (what := description_of(self._dialogue, calls, area)):
                self._offered.setdefault(self._language.say_all([what]), calls)
        return list(self._offered)

    async def _done_lately(self) -> list[list[Call]]:
        """After a miss, people say it another way or do it by hand."""
        turns = await self._assistant.services["history"]({"list": MOST_TURNS})
        made = [turn["calls"] for turn in turns if turn["calls"] and not any("until" in c for c in turn["calls"])]
        return [[Call(call["name"], call["arguments"]) for call in calls] for calls in made[: _MOST_OFFERED // 2]]

    def _likely(self, words: str, area: str | None) -> list[Device]:
        return likeliest_first(self._assistant.switchboard.home.devices, words, area)[:_MOST_OFFERED]

    def _forecast(self, text: str, area: str | None) -> DryRun:
        return dry_run(self._dialogue, text, area, Context())

    def _from_now_on(self, heard: str, area: str | None) -> dict[str, str]:
        """Tried at once, since an alias does not mend a sentence that has another fault."""
        return {"reply": self._said([phrase("page.learned", heard=heard), *self._forecast(heard, area).told])}

    def _said(self, told: list[Phrase]) -> str:
        return self._language.say_all(told)

    def _refusal(self, key: str, **values: object) -> HousecallError:
        return HousecallError(self._language.say(phrase(key, **values)))
