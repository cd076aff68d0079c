"""What a check comes to, even one that hangs or breaks."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

from housecall.cli.setup import INSTALL_VOICE
from housecall.errors import HousecallError

SECONDS_TO_ANSWER: float = 15
SECONDS_TO_LOAD: float = 60  # a model, from an SD card
_MOST_LISTED = 8


@dataclass(frozen=True, slots=True)
class Diagnosis:
    check: str
    ok: bool
    detail: str
    fix: str = ""


def verdict(check: str, faults: Sequence[str], fix: str, all_is_well: str) -> Diagnosis:
    if not faults:
        return Diagnosis(check, True, all_is_well)
    untold = [f"And {len(faults) - _MOST_LISTED} more."] if faults[_MOST_LISTED:] else []
    return Diagnosis(check, False, " ".join([*faults[:_MOST_LISTED], *untold]), fix)


async def bounded(
    check: str, fix: str, work: Awaitable[list[Diagnosis]], if_it_hangs: str = "", loads: bool = False
) -> list[Diagnosis]:
    """What `work` finds, or else a failure of `check`."""
    seconds = SECONDS_TO_LOAD if loads else SECONDS_TO_ANSWER
    try:
        async with asyncio.timeout(seconds):
            return await work
    except TimeoutError:
        return [Diagnosis(check, False, f"no answer within {seconds:.0f} s", if_it_hangs or fix)]
    except Exception as error:  # one broken part must not hide the state of the others
        if check != "settings" and isinstance(missing := error.__cause__ or error, ImportError):
            return [Diagnosis(check, False, f"the package {missing.name} is not installed", INSTALL_VOICE)]
        detail = str(error) if isinstance(error, HousecallError | OSError) else repr(error)
        return [Diagnosis(check, False, detail, "sudo apt install libportaudio2" if "libportaudio2" in detail else fix)]
