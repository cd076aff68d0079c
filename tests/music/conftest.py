import asyncio
from contextlib import asynccontextmanager
from functools import partial

import pytest

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.calls.call import Call
from housecall.conversation.turn import Request
from housecall.settings.root import Settings


class Talk:
    def __init__(self, assistant):
        self.assistant, self.home = assistant, assistant.switchboard.home

    async def call(self, name, **arguments):
        """The reply."""
        return (await self.assistant.answer(Request(name, conversation="one", calls=(Call(name, arguments),)))).reply

    async def say(self, text):
        return (await self.assistant.answer(Request(text, conversation="one"))).reply

    async def until(self, is_so):
        async with asyncio.timeout(30):
            while not is_so():  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    @property
    def state(self):
        return self.home.state(self.home.get("mpd:lounge:stereo"))


@asynccontextmanager
async def talking_to(broker, *servers, **more):
    """The first is the Stereo in the Lounge, and a second is in the Kitchen."""
    names = [{"name": "Stereo", "room": "Lounge"}, {"name": "Kitchen Speaker", "room": "Kitchen"}]
    players = [own | {"mpd": getattr(one, "address", one)} for one, own in zip(servers, names, strict=False)]
    off = {"enabled": False}
    given = {"area": "Lounge", "broker": broker, "model": off, "chat": off, "players": players}
    settings = Settings.model_validate(given | more)
    async with (
        open_house(settings) as house,
        open_assistant(settings, catalog_of(settings), house, is_daemon=True) as assistant,
    ):
        await house.switchboard.ready()
        yield Talk(assistant)


@pytest.fixture
def with_players(broker):
    return partial(talking_to, broker.address)
