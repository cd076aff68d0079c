"""The assistant that the settings come to, on stand-ins for the home's devices."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import House, open_house
from housecall.errors import HousecallError
from housecall.evaluation.case_runner import CaseRunner
from housecall.evaluation.stand_ins import stand_in_switchboard
from housecall.settings.root import Settings


@asynccontextmanager
async def open_rehearsal(settings: Settings) -> AsyncIterator[CaseRunner]:
    """The broker is left as soon as the devices are known."""
    catalog = catalog_of(settings)
    async with open_house(settings) as house:
        if not await house.switchboard.ready():
            raise HousecallError("Name a broker that answers with --broker HOST:PORT, or try --demo.")
        stand_ins = stand_in_switchboard(house.switchboard)
    async with open_assistant(settings, catalog, House(stand_ins, house.area)) as assistant:
        for fetch in assistant.dialogue.fetch_tools:
            await fetch()
        yield CaseRunner(assistant, stand_ins)
