"""Showing which light is which."""

import asyncio

from housecall.guard.guard import Guard
from housecall_devices.device import Device, Kind, Trait
from housecall_devices.orders import UNSENT, Order
from housecall_devices.switchboard import Switchboard

BEAT_S = 0.7
_BLINKS = 2


def can_blink(device: Device, guard: Guard) -> bool:
    """Nothing that needs a yes is switched on without one."""
    needs_yes = guard.is_sensitive(Order(device, {Trait.POWER: True}))
    return device.kind is Kind.LIGHT and device.can_set(Trait.POWER) and not needs_yes


async def blink(switchboard: Switchboard, light: Device) -> bool:
    """False if nothing could be sent. It ends as it was, even if cancelled; a light whose state is unknown ends on."""

    async def switch(on: bool) -> bool:
        (outcome,) = (await switchboard.apply([Order(light, {Trait.POWER: on})])).outcomes
        return outcome.status not in UNSENT

    await switchboard.refresh([light])
    was_on = bool(switchboard.home.believed(light).get(Trait.POWER, True))
    try:
        for on in [not was_on, was_on] * (_BLINKS - 1) + [not was_on]:
            was_sent, _ = await asyncio.gather(switch(on), asyncio.sleep(BEAT_S))
            if not was_sent:
                return False
    finally:
        await switch(was_on)
    return True
