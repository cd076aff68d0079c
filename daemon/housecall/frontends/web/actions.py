"""What one open page may ask for: JSON in, JSON out."""

import secrets
import time
from typing import Any

from housecall.calls.call import Call, Origin, Pinned
from housecall.conversation.dry_run import dry_run
from housecall.conversation.session import CONTEXT_LASTS_S
from housecall.conversation.turn import Request, Turn
from housecall.errors import HousecallError
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.web.phrase_teacher import PhraseTeacher
from housecall.frontends.web.removals import Removals
from housecall.languages.language import phrase
from housecall.understanding.meaning import Context


class Actions:
    def __init__(self, view: DaemonView) -> None:
        self._view, self._assistant, self._language = view, view.assistant, view.assistant.language
        self._teacher, self._removals = PhraseTeacher(view.assistant), Removals(view.assistant)
        self.conversation = f"page {secrets.token_hex(8)}"
        self._context_ends = 0.0

    async def respond(self, request: dict[str, Any]) -> Any:
        """Raises `HousecallError`."""
        match request:
            case {"say": str(text)}:
                turn = await self._assistant.answer(Request(text, conversation=self.conversation))
                self._context_ends = time.monotonic() + CONTEXT_LASTS_S
                return self._told(turn)
            case {"dry_run": str(text)}:
                return self._dry_run(text)
            case {"control": str(device), "call": str(name), "arguments": dict(arguments)}:
                return await self._control(device, name, arguments)
            case {"control": str(device), "yes": bool(yes)}:
                word = self._language.say(phrase("page.yes" if yes else "page.no"))
                # Its reply soon fades, so it must not use up a notice.
                answer = Request(word, conversation=self._about(device), attended=False)
                return self._told(await self._assistant.answer(answer))
            case {"mute": bool(muted)}:
                return self._view.mute.set(muted)
            case {
                "service": "stations" | "names" | "lists" | "schedules" | "automations" | "history" as service,
                "request": dict(asked),
            }:
                return await self._view.services[service](asked)
            case {"remove": _} | {"restore": _}:
                return await self._removals.respond(request)
            case _:
                return await self._teacher.respond(request)

    def _dry_run(self, text: str) -> dict[str, Any]:
        is_recent = time.monotonic() < self._context_ends
        context = self._assistant.sessions.of(self.conversation).context if is_recent else Context()
        forecast = dry_run(self._assistant.dialogue, text, self._assistant.area, context)
        return {
            "reply": self._language.say_all(forecast.told),
            "calls": [(call.as_scheduled() if call.start else call).as_json() for call in forecast.calls],
            "explanation": forecast.explanation,
        }

    async def _control(self, device_id: str, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        if (device := self._view.switchboard.home.get(device_id)) is None:
            raise HousecallError(self._language.say(phrase("page.device_gone")))
        target = {"device": device.name, "room": device.room} if device.room else {"device": device.name}
        call = Call(name, arguments | target, Origin.PAGE, pinned=Pinned({device.id: device.name}))
        text = self._language.say(phrase("page.control", device=device.name))
        request = Request(text, conversation=self._about(device.id), calls=(call,))
        return self._told(await self._assistant.answer(request))

    def _about(self, device_id: str) -> str:
        """A conversation for each device: a slow one holds up no other, and a yes reaches only its own question."""
        return f"{self.conversation} {device_id}"

    def _told(self, turn: Turn) -> dict[str, Any]:
        return {
            "reply": turn.reply,
            "asks": turn.expects_answer,
            "answer_within_s": self._assistant.sessions.of(turn.request.conversation).answer_within_s,
            "citations": turn.as_json()["citations"],
        }
