"""Turns orders into service calls, which it sends in order for each entity."""

import asyncio
import json
import logging
from collections.abc import Sequence

from housecall_devices.backend import Receipt
from housecall_devices.backends.hub.connection import CommandRefused, HubConnection, HubFault
from housecall_devices.backends.hub.controls import Controls, ServiceCall
from housecall_devices.backends.hub.domains import DOMAINS
from housecall_devices.backends.hub.entity import HubEntity
from housecall_devices.backends.hub.registries import HubRegistries
from housecall_devices.device import Trait
from housecall_devices.orders import Message, Order, Status
from housecall_devices.protocols.protocol import explain

log = logging.getLogger(__name__)

# Home Assistant runs calls side by side, so each waits for the one before. But not so long that it would be late.
_TURN_SECONDS = 0.7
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
        before = self._latest.get(entity.id)
        # Without one before it, it is on its way before the round trip that confirms it.
        first = None if before or not calls else _send(connection, entity, calls[0])
        task = asyncio.create_task(_see_through(connection, entity, order, calls, before, first))
        self._latest[entity.id] = task
        task.add_done_callback(lambda _: self._latest.get(entity.id) is task and self._latest.pop(entity.id))
        return Receipt([_as_message(entity, each) for each in calls], answer=task)


async def _see_through(
    connection: HubConnection,
    entity: HubEntity,
    order: Order,
    calls: Sequence[ServiceCall],
    before: asyncio.Future[Status | None] | None,
    first: asyncio.Future[object] | None,
) -> Status | None:
    answers = [first] if first else []
    try:
        for each in calls[len(answers) :]:
            if last := answers[-1] if answers else before:
                await asyncio.wait([last], timeout=_TURN_SECONDS)
                if answers and last.done():
                    last.result()
            answers.append(_send(connection, entity, each))
        for answer in answers:
            await answer
    except HubFault:
        return Status.IN_DOUBT
    except CommandRefused as refusal:
        log.warning("Home Assistant could not work %r: %s", order.device.name, explain(refusal))
        return Status.NO_ANSWER if refusal.code in _DEVICE_FAULTS else Status.NOT_SENT
    if not entity.is_available:  # such a one is passed over, and the call succeeds
        return Status.OFFLINE
    return Status.DONE if Trait.TRIGGER in order.change else None


def _send(connection: HubConnection, entity: HubEntity, call: ServiceCall) -> asyncio.Future[object]:
    command = {"type": "call_service", "domain": entity.domain, "service": call.service}
    return connection.send({**command, "target": {"entity_id": entity.id}, "service_data": call.data})


def _as_message(entity: HubEntity, call: ServiceCall) -> Message:
    payload = json.dumps({"entity_id": entity.id} | call.data, ensure_ascii=False)
    return Message(f"{entity.domain}.{call.service}", payload)
