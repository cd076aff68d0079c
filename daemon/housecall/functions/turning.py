"""Camera mounts, servos and robots."""

from typing import Annotated

from pydantic import Field

from housecall.calls.refusal import Refusal
from housecall.functions.device_function import Subject, works
from housecall_devices.device import Kind, State, Trait

Degrees = Annotated[float, Field(gt=0, le=360)]


def _turn(mount: Subject, degrees: float) -> State:
    if mount.device.can_set(Trait.TURN):
        return {Trait.TURN: degrees}
    now = mount.number(Trait.ANGLE)
    if now is None:  # servos centre themselves at power-up
        mount.need(Trait.ANGLE)
        limits = mount.device.abilities[Trait.ANGLE]
        now = ((limits.minimum or 0) + (limits.maximum or 0)) / 2
    wanted = round(now + degrees, 3)
    if (reachable := mount.clamp(Trait.ANGLE, wanted)) != wanted:
        raise Refusal("too_far", device=mount.device.spoken_name, degrees=abs(reachable - now))
    return {Trait.ANGLE: wanted}


@works(Kind.MOUNT)
def turn_left(mount: Subject, angle: Degrees) -> State:
    """Turn or rotate a camera, servo or robot to the left.

    Args:
        angle: Degrees.
    """
    return _turn(mount, -angle)


@works(Kind.MOUNT)
def turn_right(mount: Subject, angle: Degrees) -> State:
    """Turn or rotate a camera, servo or robot to the right.

    Args:
        angle: Degrees.
    """
    return _turn(mount, angle)
