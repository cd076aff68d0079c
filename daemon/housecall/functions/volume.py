"""How loudly the assistant itself speaks."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Protocol

from pydantic import Field

from housecall.calls.function import Fields
from housecall.calls.tool import Asker, Result, Tool
from housecall.errors import HousecallError
from housecall.functions.device_function import Percent, PercentStep
from housecall.languages.language import Phrase, phrase

log = logging.getLogger(__name__)
QUIETEST = 20  # percent. Any lower, and nobody would hear the reply that says how to get it back.


class Adjustable(Protocol):
    id: str
    volume: int


class SetVolume(Tool):
    def __init__(self, speaker: Callable[[Asker], Adjustable | None], keep: Callable[[str, int], None]) -> None:
        super().__init__("set_volume", "Set how loudly the assistant itself speaks. With no arguments, tell it.")
        self._speaker, self._keep = speaker, keep
        self._one_at_a_time = asyncio.Lock()

    def fields(self) -> Fields:
        return {
            "percent": (Annotated[Percent | None, Field(description="The volume to set")], None),
            "by": (Annotated[PercentStep | None, Field(description="Percent to add: -20 is quieter")], None),
        }

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        if arguments["percent"] is not None:
            return phrase("action.volume", percent=arguments["percent"])
        return phrase(
            "action.tell_volume"
            if not arguments["by"]
            else "action.louder"
            if arguments["by"] > 0
            else "action.quieter"
        )

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        if (speaker := self._speaker(asker)) is None:
            return Result(phrase("volume.no_speaker"), failed=True)
        percent, by = arguments["percent"], arguments["by"]
        if percent is None and by is None:
            return Result(phrase("volume.is", percent=speaker.volume))
        wanted = round((speaker.volume if percent is None else percent) + (by or 0))
        speaker.volume = min(max(wanted, QUIETEST), 100)
        told = "lowest" if wanted < QUIETEST else "highest" if wanted > 100 else "set"
        reply = phrase(f"volume.{told}", percent=speaker.volume)
        try:
            async with self._one_at_a_time:
                await asyncio.to_thread(self._keep, speaker.id, speaker.volume)
        except HousecallError as error:
            log.warning("The volume was not stored: %s", error)
            return Result(phrase("volume.not_kept", reply=reply))
        return Result(reply)
