"""A call as it is stored, to run later with nobody there."""

from housecall.calls.call import Call, Origin, Pinned
from housecall.calls.when import When
from housecall.functions.device_function import TARGET_FIELDS, DeviceFunction
from housecall.guard.guard import Cleared
from housecall.store.schedules import Step


def step_of(cleared: Cleared) -> Step:
    # "Everything" depends on what is running at the time. Any other target is settled now.
    is_settled = isinstance(cleared.function, DeviceFunction) and len(cleared.function.kinds) == 1
    return Step(
        name=cleared.call.name,
        arguments=dict(cleared.call.arguments),
        devices={device.id: device.spoken_name for device in cleared.devices if is_settled},
        confirmed=cleared.sensitive,
        end=str(cleared.call.end) if cleared.call.end else None,
    )


def call_of(step: Step, origin: Origin = Origin.SCHEDULE) -> Call:
    end = When.parse(step.end) if step.end else None
    return Call(step.name, step.arguments, origin, end=end, pinned=Pinned(step.devices, step.confirmed))


def effect_of(step: Step) -> tuple[object, ...]:
    """Equal for steps that do the same, however their devices were named."""
    arguments = {name: value for name, value in step.arguments.items() if not (step.devices and name in TARGET_FIELDS)}
    return step.name, arguments, set(step.devices), step.end
