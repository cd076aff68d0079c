import tomllib
from contextlib import asynccontextmanager

import pytest

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import House
from housecall.evaluation.case_runner import CaseRunner
from housecall.evaluation.stand_ins import stand_in_switchboard
from housecall.settings.root import Settings
from housecall_devices.switchboard import Switchboard
from tests.support.sample_home import DEVICES


@pytest.fixture
def rehearsing():
    """`async with rehearsing(more_settings, *tools)`, in the den of the sample home."""

    @asynccontextmanager
    async def rehearse(more="", *tools, devices=tuple(device for device, _ in DEVICES)):
        settings = Settings.model_validate(tomllib.loads(more))
        known = Switchboard()
        for device in devices:
            known.home.put(device)
        stand_ins = stand_in_switchboard(known)
        catalog = {**catalog_of(settings), **{tool.name: tool for tool in tools}}
        async with open_assistant(settings, catalog, House(stand_ins, "Den")) as assistant:
            yield CaseRunner(assistant, stand_ins)

    return rehearse
