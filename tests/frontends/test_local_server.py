"""The socket, while the daemon starts."""

import asyncio
from contextlib import asynccontextmanager

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.frontends.local import client as local_client
from housecall.frontends.local.server import LocalServer
from housecall.settings.root import Settings
from tests.frontends.web.hosting import NO_MODELS, until
from tests.support.processes import free_port


@asynccontextmanager
async def starting(address, tmp_path_factory, monkeypatch, has_read_the_home):
    path = tmp_path_factory.mktemp("s") / "socket"
    monkeypatch.setattr(local_client, "socket_path", lambda _: path)
    lamp = {"name": "Lamp", "kind": "light", "topic": "lamp/set"}
    settings = Settings.model_validate(NO_MODELS | {"broker": address, "devices": [lamp]})
    async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house) as assistant:
        ready = house.switchboard.ready

        async def slowly():
            return await has_read_the_home.wait() and await ready()

        monkeypatch.setattr(house.switchboard, "ready", slowly)
        serving = asyncio.create_task(LocalServer(path, assistant, assistant.services, settings.broker).run())
        await until(path.exists)
        await asyncio.sleep(0.05)
        yield lambda text: asyncio.create_task(local_client.relay_to_daemon(None, {"ask": text, "area": None}))
        serving.cancel()
        await asyncio.wait([serving])


async def test_a_request_waits_for_the_home_and_can_be_withdrawn(broker, spy, tmp_path_factory, monkeypatch):
    async with starting(broker.address, tmp_path_factory, monkeypatch, has_read := asyncio.Event()) as ask:
        kept, withdrawn = ask("turn on the lamp"), ask("turn off the lamp")
        done, _ = await asyncio.wait([kept, withdrawn], timeout=0.5)
        assert (done, spy.payloads("lamp/set")) == (set(), [])
        withdrawn.cancel()
        await asyncio.sleep(0.1)
        has_read.set()
        (sent,) = (await kept)["published"]
    assert spy.wait_for("lamp/set") == sent["payload"]
    assert len(spy.payloads("lamp/set")) == 1


async def test_with_the_broker_away_it_answers_and_says_so(tmp_path_factory, monkeypatch):
    (has_read := asyncio.Event()).set()
    async with starting(f"127.0.0.1:{free_port()}", tmp_path_factory, monkeypatch, has_read) as ask:
        turn = await asyncio.wait_for(ask("turn on the lamp"), 60)
    assert (turn["has_broker"], turn["published"]) == (False, [])
