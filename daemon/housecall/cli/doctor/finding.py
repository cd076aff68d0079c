"""What a check comes to, even one that hangs or breaks."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

from housecall.errors import HousecallError

SECONDS_TO_ANSWER: float = 15
SECONDS_TO_LOAD: float = 60  # a model, from an SD card
_MOST_LISTED = 8


@dataclass(frozen=True, slots=True)
class Finding:
    check: str
    ok: bool
    detail: str
    fix: str = ""


def verdict(check: str, faults: Sequence[str], fix: str, all_is_well: str) -> Finding:
    if not faults:
        return Finding(check, True, all_is_well)
    untold = [f"And {len(faults) - _MOST_LISTED} more."] if faults[_MOST_LISTED:] else []
    return Finding(check, False, " ".join([*faults[:_MOST_LISTED], *untold]), fix)


async def bounded(check: str, fix: str, work: Awaitable[list[Finding]], loads: bool = False) -> list[Finding]:
    """What `work` finds, or else a failure of `check`."""
    seconds = SECONDS_TO_LOAD if loads else SECONDS_TO_ANSWER
    try:
        async with asyncio.timeout(seconds):
            return await work
    except TimeoutError:
        detail = f"no answer within {seconds:.0f} s"
    except ImportError as error:
        from housecall.cli.setup import INSTALL_VOICE

        detail, fix = f"the package {error.name} is not installed", INSTALL_VOICE
    except Exception as error:  # one broken part must not hide the state of the others
        detail = str(error) if isinstance(error, HousecallError | OSError) else repr(error)
        fix = "sudo apt install libportaudio2" if "libportaudio2" in detail else fix
    return [Finding(check, False, detail, fix)]
