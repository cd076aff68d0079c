"""Turns orders into service calls, which it sends in order for each entity."""

import asyncio
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from housecall_devices.backend import Receipt
from housecall_devices.backends.hub.connection import CommandRefused, HubConnection, HubFault
from housecall_devices.backends.hub.controls import Controls, ServiceCall, call
from housecall_devices.backends.hub.domains import DOMAINS
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.player import SEARCH
from housecall_devices.backends.hub.registries import HubRegistries
from housecall_devices.device import Trait
from housecall_devices.orders import Message, Order, Status
from housecall_devices.protocols.protocol import explain

log = logging.getLogger(__name__)

# Home Assistant runs calls side by side, so each waits for the one before. But not so long that it would be late.
_TURN_SECONDS = 0.7
_SEARCH_SECONDS, _START_SECONDS = 8, 4
_LOOK_EVERY_SECONDS = 0.05
_DEVICE_FAULTS = ("home_assistant_error", "unknown_error", "timeout")


class ServiceCaller:
    def __init__(self, registries: HubRegistries) -> None:
        self._registries = registries
        self._latest: dict[str, asyncio.Task[Status | None]] = {}  # by entity, while it lasts

    def send(self, connection: HubConnection, entity: HubEntity, order: Order) -> Receipt:
        try:
            DOMAINS[entity.domain][1](controls := Controls(entity, self._registries, order.change))
            calls = controls.calls()
        except (ValueError, LookupError) as error:
            log.warning("Cannot make a command for %r: %s", order.device.name, explain(error))
            return Receipt(status=Status.NOT_SENT)
        sending = _Sending(connection, entity, order)
        task = self._latest[entity.id] = sending.start(calls, self._latest.get(entity.id))
        task.add_done_callback(lambda _: self._latest.get(entity.id) is task and self._latest.pop(entity.id))
        seconds = _SEARCH_SECONDS + _START_SECONDS if sending.starts_media else 0
        return Receipt([_as_message(entity, each) for each in calls], answer=task, seconds=seconds)


class _Sending:
    """Of one order."""

    def __init__(self, connection: HubConnection, entity: HubEntity, order: Order) -> None:
        self._connection, self._entity, self._order = connection, entity, order
        self.starts_media = not order.change.keys().isdisjoint((Trait.MEDIA, Trait.STREAM))
        self._played = self._playing()
        self._answers: list[asyncio.Future[Any]] = []

    def start(self, calls: Sequence[ServiceCall], before: asyncio.Future[Any] | None) -> asyncio.Task[Status | None]:
        if calls and not before:  # so that it is ahead of the round trip that confirms it
            self._send(calls[0])
        return asyncio.create_task(self._finish(calls, before))

    async def _finish(self, calls: Sequence[ServiceCall], before: asyncio.Future[Any] | None) -> Status | None:
        try:
            for each in calls[len(self._answers) :]:
                if last := self._answers[-1] if self._answers else before:
                    await asyncio.wait([last], timeout=_TURN_SECONDS)
                    if self._answers and last.done():
                        last.result()  # after a refusal, the rest is not sent
                self._send(each)
            if calls and calls[-1].service == SEARCH and (status := await self._play_what_is_found()):
                return status
            for answer in self._answers:
                await answer
        except HubFault:
            return Status.IN_DOUBT
        except CommandRefused as refusal:
            log.warning("Home Assistant could not work %r: %s", self._order.device.name, explain(refusal))
            return Status.NO_ANSWER if refusal.code in _DEVICE_FAULTS else Status.NOT_SENT
        return await self._verdict()

    async def _play_what_is_found(self) -> Status | None:
        if not (await asyncio.wait([search := self._answers[-1]], timeout=_SEARCH_SECONDS))[0]:
            return Status.NO_ANSWER
        with suppress(LookupError, TypeError, AttributeError):
            found = [item for item in search.result()["response"][self._entity.id]["result"] if item.get("can_play")]
            self._send(call("play_media", **{key: found[0][key] for key in ("media_content_id", "media_content_type")}))
            return None
        return Status.NOT_FOUND

    async def _verdict(self) -> Status | None:
        """For what the entity's reports cannot show."""
        entity, change = self._entity, self._order.change
        if not entity.is_available:  # such a one is passed over, and the call succeeds
            return Status.OFFLINE
        if self.starts_media:
            for _ in range(round(_START_SECONDS / _LOOK_EVERY_SECONDS)):
                if entity.state == "playing" and (self._playing() != self._played or change.get(Trait.MEDIA) == ""):
                    return Status.DONE
                await asyncio.sleep(_LOOK_EVERY_SECONDS)
            return Status.UNCONFIRMED
        playback = change.get(Trait.PLAYBACK)
        if playback == "restart" or (playback in ("next", "previous") and not entity.text("media_title")):
            return Status.UNCONFIRMED
        return Status.DONE if Trait.TRIGGER in change else None

    def _playing(self) -> tuple[object, ...]:
        return self._entity.state, self._entity.text("media_content_id"), self._entity.text("media_title")

    def _send(self, each: ServiceCall) -> None:
        command = service_command(self._entity.id, each.service, each.data, responds=each.service == SEARCH)
        self._answers.append(self._connection.send(command))


def service_command(entity_id: str, service: str, data: dict[str, Any], responds: bool = False) -> dict[str, Any]:
    """Always for one entity: a call to an area would also reach what is not exposed."""
    command = {"type": "call_service", "domain": entity_id.partition(".")[0], "service": service}
    return {**command, "target": {"entity_id": entity_id}, "service_data": data, "return_response": responds}


def _as_message(entity: HubEntity, each: ServiceCall) -> Message:
    payload = json.dumps({"entity_id": entity.id} | each.data, ensure_ascii=False)
    return Message(f"{entity.domain}.{each.service}", payload)
