"""Devices and functions that look like the home's own, and do nothing."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from housecall.calls.function import Function
from housecall.calls.tool import Asker, Result, Tool
from housecall.functions.device_function import DeviceFunction
from housecall.functions.questions import StateQuestion
from housecall_devices.device import Ability, Device, State, Trait, Value
from housecall_devices.home import Home
from housecall_devices.switchboard import Switchboard

Canned = Callable[[str, Mapping[str, Any]], str | None]  # a call's name and arguments, to what it is taken to return
_USUAL: dict[Trait, float] = {
    Trait.BRIGHTNESS: 50,
    Trait.SPEED: 50,
    Trait.POSITION: 50,
    Trait.TILT: 50,
    Trait.KELVIN: 4000,
    Trait.TARGET: 21,
    Trait.TEMPERATURE: 21,
}
_ROOM_FAHRENHEIT = 70


def stand_in_switchboard(real: Switchboard) -> Switchboard:
    """It has no backend, so nothing can be sent. Its state is fixed, so that a score can be repeated."""

    async def obey(_: State) -> bool:
        return True

    board = Switchboard(floors=real.home.zones)
    for device in sorted(real.home.devices, key=lambda device: device.id):
        board.attach(replace(device, confirm=False), obey)  # a yes is taken as given
        _put_in_usual_state(board.home, device)
    return board


def _put_in_usual_state(home: Home, device: Device) -> None:
    home.record(device.id, {trait: _usual(trait, ability) for trait, ability in device.abilities.items()})


def _usual(trait: Trait, ability: Ability) -> Value | None:
    if trait in (Trait.POWER, Trait.LOCKED):
        return True
    if trait is Trait.MODE:
        return next((mode for mode in ability.choices if mode != "off"), None)
    if trait not in _USUAL:
        return None
    value = _ROOM_FAHRENHEIT if ability.unit == "°F" else _USUAL[trait]
    low, high = ability.minimum, ability.maximum
    return value if low is None or high is None or low < value < high else (low + high) / 2


def stand_in_function(function: Function, canned: Canned) -> Function:
    async def run(arguments: Mapping[str, Any], _: Asker) -> Result:
        data = canned(function.name, arguments)
        return Result(data or "", data)

    if isinstance(function, DeviceFunction | StateQuestion):
        return function
    if not isinstance(function, Tool):
        raise TypeError(f"there is no way to keep {function.name} from running")
    double = copy.copy(function)
    vars(double).update(run=run, needs_yes=False)
    return double
