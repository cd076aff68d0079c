"""How one device is known again in another protocol's announcement."""

import json
from collections.abc import Iterator
from contextlib import suppress

from housecall_devices.device import Trait, Value
from housecall_devices.driver import Driver

_TELLING_COMMANDS: dict[Trait, Value] = {Trait.POWER: False, Trait.MOTION: "close", Trait.LOCKED: True}


def command_marks(driver: Driver) -> Iterator[str]:
    """Two descriptions are of one device if the same message switches it off, however that is spelt."""
    for trait, value in _TELLING_COMMANDS.items():
        if driver.device.can_set(trait):
            with suppress(ValueError, LookupError, RecursionError):
                message = driver.encode({trait: value}, {})[0]
                topic, payload = message.topic, message.payload
                if payload.startswith("{") and len(table := json.loads(payload)) == 1:
                    [(key, payload)] = table.items()
                    topic = f"{topic}/{key}"
                base, _, last = topic.removesuffix("/state").rpartition("/")
                yield f"{base}/{last.lower().replace('power1', 'power')} {str(payload).lower()}"
            return
