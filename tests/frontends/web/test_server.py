"""The page's server, spoken to as the page does."""

import asyncio
import json
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest

from housecall.frontends.web import connections, feed
from housecall.frontends.web.devices import DeviceChanges
from housecall.languages.language import load_language
from housecall_devices.device import Ability, Device, Kind, Trait
from tests.frontends.web.hosting import hosted, until
from tests.support.houses import HOME
from tests.support.processes import is_listening
from tests.support.sample_home import sample_home

TOKEN = "correct horse 电池 staple"


class Client:
    def __init__(self, live):
        self.live, self.known = live, {}

    async def ask(self, **request):
        await self.live.send_json(request)
        while "changes" in (message := await self.live.receive_json()):
            self.known |= message["changes"]
        return message.get("result", message)


@asynccontextmanager
async def visiting(host, token=..., **options):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{host.url}/live", **options) as live:
        await live.send_json({"token": host.token if token is ... else token})
        yield Client(live)


@pytest.fixture
async def host(broker, obedient):
    async with hosted(HOME, broker=broker.address) as host:
        yield host


async def status_of(host, path="/", **headers):
    async with aiohttp.ClientSession() as session, session.get(host.url + path, headers=headers) as response:
        return response.status


async def test_only_its_own_names_and_origin_are_answered(host):
    port = host.view.settings.web.port
    for name in (f"localhost:{port}", f"[::1]:{port}", "LOCALHOST:9999"):  # a tunnel may end at another port
        assert await status_of(host, Host=name, Origin=f"http://{name}") == 200
    for name in ("rebound.test", f"localhost.rebound.test:{port}", "127.0.0.1.rebound.test", "[", ""):
        assert await status_of(host, Host=name) in (400, 403)
    for origin in ("http://other.test", "null", f"http://127.0.0.1:{port + 1}", f"{host.url}.other.test"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            async with visiting(host, origin=origin):
                pass
    assert await status_of(host, "/static/main.js") == 200
    assert await status_of(host, Cookie="of_another_server=" + "x" * 20_000) == 200
    assert await status_of(host, "/static/..%2Fserver.py") == 404


async def test_a_request_that_was_held_up_is_refused(host):
    host.assistant.watchers.append((turns := []).append)
    async with visiting(host) as page:
        clock = (await page.live.receive_json())["clock"]
        assert "wait too long" in (await page.ask(say="what time is it", clock=clock - 11))["error"]
        assert turns == []
        assert "reply" in await page.ask(say="what time is it", clock=clock + 60)


async def test_with_too_short_a_token_it_is_not_served(broker, monkeypatch, caplog):
    monkeypatch.setenv("HOUSECALL_WEB_TOKEN", "short")
    async with hosted(broker=broker.address) as host:
        assert host.serving.result() is None
        assert not is_listening(host.view.settings.web.port)
    assert "at least 16" in caplog.text


async def test_by_default_it_asks_for_a_token_that_lasts_and_that_only_its_owner_can_read(host, obedient):
    for wrong in (None, "", host.token[:-1]):
        async with visiting(host, wrong) as page:
            assert (await page.live.receive()).data == connections.WRONG_TOKEN
    first = host.token
    await host.stop()
    await host.start()
    async with visiting(host, first) as page:
        await page.ask(say="turn off the pantry light")
    assert obedient.commands() == ['{"state": "OFF"}']
    assert (host.view.settings.state_folder / "page-token.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("content", ["", '{"version": 1, "token": ""}', '{"version": 2, "token": "0123456789abcdef"}'])
async def test_a_token_file_that_cannot_be_read_is_left_and_opens_nothing(host, caplog, content):
    (file := host.view.settings.state_folder / "page-token.json").write_text(content)
    await host.stop()
    await host.start()
    assert host.token not in (content, "0123456789abcdef")
    async with visiting(host, "") as page:
        assert (await page.live.receive()).data == connections.WRONG_TOKEN
    async with visiting(host) as page:
        assert (await page.ask(dry_run="turn off the pantry light"))["calls"]
    assert (file.read_text(), str(file) in caplog.text) == (content, True)


async def test_with_a_token_nothing_is_shown_or_done_without_it(broker, obedient, monkeypatch, caplog):
    monkeypatch.setenv("HOUSECALL_WEB_TOKEN", TOKEN)
    caplog.set_level("DEBUG")
    async with hosted(HOME, broker=broker.address, web={"names": ["Pi.Test"]}) as host:
        for wrong in (None, "", TOKEN[:-1], [TOKEN], "\ud800"):
            async with visiting(host, wrong) as page:
                assert (await page.live.receive()).data == connections.WRONG_TOKEN
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{host.url}/live") as live:
            await live.send_json({"say": "turn off the ceiling light"})
            assert (await live.receive()).data == connections.WRONG_TOKEN
        async with visiting(host, TOKEN, headers={"Host": "pi.test"}, origin="https://pi.test") as page:
            await page.ask(say="turn off the pantry light")
    assert obedient.commands() == ['{"state": "OFF"}'] == obedient.commands("pantry")
    assert "correct horse" not in caplog.text


async def test_a_busy_port_is_named_and_harms_nothing(broker, caplog):
    with socket.create_server(("127.0.0.1", 0)) as other:
        async with hosted(broker=broker.address, web={"port": other.getsockname()[1]}) as host:
            assert await host.serving is None
    assert "already in use. Choose another port" in caplog.text


async def test_controls_pass_the_guard(host, obedient):
    light, door = host.id_of("Ceiling light"), host.id_of("Side door")
    async with visiting(host) as page:
        for device, call, arguments, told in [
            (light, "turn_on_light", {"brightness": 140}, "out of range"),
            (light, "turn_on_light", {"color": "red"}, "no colour control"),
            (light, "unlock_door", {}, "can't do that"),
            (door, "restore", {"locked": False}, "don't know how"),
            (door, "set_timer", {}, "don't know how"),
        ]:
            assert told in (await page.ask(control=device, call=call, arguments=arguments))["reply"]
        assert "no longer there" in (await page.ask(control="gone", call="turn_on_light", arguments={}))["error"]

        assert (await page.ask(control=door, call="unlock_door", arguments={}))["asks"]
        await page.ask(say="yes")
        await page.ask(control=light, yes=True)
        async with visiting(host) as other:
            await other.ask(control=door, yes=True)
        assert obedient.commands() == []
        await page.ask(control=door, yes=True)
    assert obedient.commands() == ["UNLOCK"]


async def test_a_control_works_its_own_device_whatever_the_others_are_called(host, obedient):
    ceiling, pantry = host.id_of("Ceiling light"), host.home.get(host.id_of("Pantry light"))
    host.home.put(Device(pantry.id, ceiling, Kind.LIGHT, pantry.abilities, "Lounge", aliases=("Ceiling light",)))
    async with visiting(host) as page:
        await page.ask(control=ceiling, call="turn_off_light", arguments={"room": "all"})
    assert obedient.commands() == ['{"state": "OFF"}'] == obedient.commands("ceiling")


async def test_bad_requests_get_an_error_and_the_page_goes_on(host, caplog):
    async with visiting(host) as page:
        for text in ("{", "[]", '{"say": 5}', '{"mute": NaN}', "[" * 9000, '{"learn":"phrase","heard":"x","key":"y"}'):
            await page.live.send_str(text)
            while "changes" in (message := await page.live.receive_json()):
                pass
            assert "could not read" in message["error"]
        assert "500" in (await page.ask(dry_run="a" * 501))["reply"]
        assert "500" in (await page.ask(offer="alias", heard="a" * 501, search=""))["error"]
        assert (await page.ask(say="turn on the \ud800"))["reply"]
    assert "ERROR" not in caplog.text


async def test_a_phrase_that_could_never_be_used_is_refused(host):
    async with visiting(host) as page:
        offered = await page.ask(offer="phrase", heard="chill", search="turn off the freezer")
        assert (key := offered["choices"][0]["key"]) == "Turn off Freezer"
        for heard in ("yes", "undo", "?"):
            assert "never be used" in (await page.ask(learn="phrase", heard=heard, key=key))["error"]
            assert "never be used" in (await page.ask(offer="phrase", heard=heard, search=""))["error"]
        offered = await page.ask(offer="phrase", heard="chill", search="turn off the freezer in an hour")
        assert not any("hour" in choice["label"] for choice in offered["choices"])
    assert host.assistant.dialogue.decider.learned.all == []


async def test_a_sentence_that_is_misread_can_be_taught(host):
    heard = "turn on the ceiling light"
    async with visiting(host) as page:
        offered = await page.ask(offer="phrase", heard=heard, search="turn off the freezer")
        taught = await page.ask(learn="phrase", heard=heard, key=offered["choices"][0]["key"])
    assert "I would turn off Freezer." in taught["reply"]


async def test_a_page_that_reads_nothing_holds_up_neither_turns_nor_the_end(host, monkeypatch):
    watchers = [*host.assistant.watchers]
    async with visiting(host) as page:
        await page.ask(mute=False)  # after which it has been sent all there is
        assert host.assistant.watchers != watchers
        sent = []
        real = aiohttp.web.WebSocketResponse.send_json
        monkeypatch.setattr(aiohttp.web.WebSocketResponse, "send_json", lambda *given: sent.append(1) or real(*given))
        page.live._conn.transport.pause_reading()
        host.faults["speaker"] = "x" * 2**24  # more than the system will buffer
        await until(lambda: sent)
        for number in range(5):
            host.faults["speaker"] = str(number)
            assert (await host.say("is the ceiling light on")).reply
            await asyncio.sleep(0.06)
        assert len(sent) == 1
        await host.stop()
        await until(lambda: host.assistant.watchers == watchers)
        page.live._conn.transport.abort()
    assert not is_listening(host.view.settings.web.port)


async def test_pages_are_limited_and_one_that_goes_leaves_nothing(host, monkeypatch):
    monkeypatch.setattr(connections, "MOST_PAGES", 1)
    watchers = [*host.assistant.watchers]
    async with visiting(host) as first:
        await first.ask(mute=True)
        assert first.known["status"]["muted"]
        async with visiting(host) as second:
            assert (await second.live.receive()).data == connections.TOO_MANY_PAGES
    await until(lambda: host.assistant.watchers == watchers)


def test_only_devices_that_changed_are_sent():
    home = sample_home()
    changes = DeviceChanges(home, load_language("en"))
    summaries = {device["id"]: device["summary"] for device in json.loads(json.dumps(changes.since_last()))["changed"]}
    assert [summaries[key] for key in ("d.bulb", "d.heat", "s.damp", "l.window")] == [
        *("On · 50%", "Heating · 18.5", "61.5 %", "Open")
    ]
    assert changes.since_last() is None
    home.set_available("d.pc", False)
    home.remove("d.lamp")
    home.put(Device("new", "New", Kind.LIGHT, {Trait.POWER: Ability(reported=True)}))
    now = changes.since_last()
    assert ([device["summary"] for device in now["changed"]], now["gone"]) == (["Offline", "State unknown"], ["d.lamp"])


def test_both_languages_have_the_same_words():
    def keys(table):
        return {key: keys(value) if isinstance(value, dict) else value.count("{") for key, value in table.items()}

    assert keys(load_language("en").data("page")) == keys(load_language("zh").data("page"))


async def test_a_timer_runs_down_without_the_schedules_being_worded_again(host, monkeypatch):
    monkeypatch.setattr(feed, "_STORED_EVERY_S", 600)
    await host.say("set a timer for ten minutes")
    listings, shown, service = [], [], host.assistant.services["schedules"]

    async def counted(request):
        listings.append(request)
        return await service(request)

    async def note(message):
        shown.extend(one["seconds_left"] for one in message["changes"].get("schedules", {}).get("schedules", ()))

    host.view.services["schedules"] = counted
    feeding = asyncio.create_task(feed.PageFeed(host.view, note).run())
    await until(lambda: len(shown) > 1)
    assert (len(listings), shown[1] < shown[0]) == (1, True)
    await host.say("set a timer for an hour")
    await until(lambda: max(shown) > 600)
    feeding.cancel()
