"""What × removes. Each answer has `undo`, the request that brings it back, or else a `question` to be put first."""

from typing import Any

from housecall.calls.call import Call
from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.languages.language import phrase
from housecall.store.phrases import Learned


class Removals:
    def __init__(self, assistant: Assistant) -> None:
        self._services, self._learned = assistant.services, assistant.dialogue.decider.learned
        self._language = assistant.language
        self._forgotten: dict[str, Learned] = {}

    async def respond(self, request: dict[str, Any]) -> dict[str, Any]:
        match request:
            case {"remove": "schedule", "key": int(key)}:
                told = await self._services["schedules"]({"cancel": [key], "yes": request.get("yes") is True})
                if told["question"]:
                    return {"question": told["question"]}
                return {"undo": {"restore": "schedule", "keys": told["removed"]}}
            case {"restore": "schedule", "keys": list(keys)}:
                await self._services["schedules"]({"restore": keys})
            case {"remove": "automation", "key": int(key)}:
                await self._services["automations"]({"cancel": [key], "most": 1})
                return {"undo": {"restore": "automation", "key": key}}
            case {"restore": "automation", "key": int(key)}:
                await self._services["automations"]({"restore": key, "most": 1})
            case {"remove": "phrase", "key": str(text)}:
                await self._forget_phrase(text)
                return {"undo": {"restore": "phrase", "key": text}}
            case {"restore": "phrase", "key": str(text)}:
                await self._restore_phrase(text)
            case {"remove": "names", "key": str(device)}:
                return {"undo": {"restore": "names", "given": await self._forget_names(device, request.get("alias"))}}
            case {"restore": "names", "given": list(given)}:
                for each in given:
                    await self._services["names"](each)
            case _:
                raise self._refusal("bad_request")
        return {}

    async def _forget_phrase(self, text: str) -> None:
        if (learned := next((each for each in self._learned.all if each.text == text), None)) is None:
            raise self._refusal("already_gone")
        await self._learned.forget(text)
        self._forgotten[text] = learned

    async def _restore_phrase(self, text: str) -> None:
        if (learned := self._forgotten.get(text)) is None:
            raise self._refusal("cannot_restore")
        await self._learned.learn(text, [Call(call.name, call.arguments) for call in learned.calls])
        self._forgotten.pop(text, None)

    async def _forget_names(self, device: str, alias: object) -> list[dict[str, Any]]:
        """Returns the requests that give them again, and so pass the same checks as new names."""
        listed = await self._services["names"]({"list": True})
        await self._services["names"]({"forget": device, "alias": alias})
        if alias is not None:
            return [{"device": device, "alias": alias}]
        old = next(each for each in listed["devices"] if each["id"] == device)
        own = {key: value for key, value in old.items() if value and key not in ("id", "aliases")}
        return [{"device": device} | each for each in (own, *({"alias": one} for one in old["aliases"])) if each]

    def _refusal(self, key: str) -> HousecallError:
        return HousecallError(self._language.say(phrase(f"page.{key}")))
