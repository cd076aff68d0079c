import sys
from pathlib import Path

import pytest

from housecall import paths
from housecall.store.ducking import DuckingStore
from housecall_devices.device import Trait
from housecall_devices.home import Ducked
from tests.support.mpd import Mpd
from tests.support.processes import running, wait_until

ROOT = Path(__file__).parents[2]


def stored():
    return DuckingStore(paths.ducking_file(paths.state_folder()))


def doing(talk, what):
    return talk.assistant.activity.doing(what)


async def test_only_this_rooms_music_is_down_and_only_meanwhile(mpd, with_players, tmp_path):
    with Mpd(tmp_path) as kitchen:
        async with with_players(mpd, kitchen) as talk:
            await talk.call("play_music", room="all")
            with doing(talk, "listening"):
                await talk.until(lambda: mpd.volume == 18)
                assert stored().ducked == {"mpd:lounge:stereo": Ducked(60, 18)}
                assert await talk.call("get_state", device="Stereo", about="volume") == "Stereo is set to volume 60."
                assert kitchen.volume == 100
            await talk.until(lambda: mpd.volume == 60 and not stored().ducked)


@pytest.mark.parametrize(
    ("calls", "volume"),
    [
        ([("adjust_player_volume", {"by": 10})], 70),
        ([("set_player_volume", {"volume": 18})], 18),
        ([("pause_music", {})], 60),
        ([("mute_player", {"muted": True})], 0),
        ([("mute_player", {"muted": True}), ("mute_player", {"muted": False})], 60),
    ],
)
async def test_what_is_asked_for_meanwhile_counts_from_its_own_volume(mpd, with_players, calls, volume):
    async with with_players(mpd) as talk:
        await talk.call("play_music")
        with doing(talk, "listening"):
            await talk.until(lambda: mpd.volume == 18)
            for name, arguments in calls:
                await talk.call(name, **arguments)
            with doing(talk, "speaking"):
                await talk.until(lambda: mpd.volume <= volume * 0.3 + 0.5)
        await talk.until(lambda: not talk.home.ducked)
        assert mpd.volume == volume


async def test_a_volume_that_somebody_sets_meanwhile_stays(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music")
        with doing(talk, "speaking"):
            await talk.until(lambda: mpd.volume == 18)
            mpd.run("setvol", 40)
            await talk.until(lambda: talk.state[Trait.VOLUME] == 40)
        await talk.until(lambda: not talk.home.ducked)
        assert mpd.volume == 40


async def test_it_comes_back_when_the_daemon_stops(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music")
        (listening := doing(talk, "listening")).__enter__()
        await talk.until(lambda: mpd.volume == 18)
    assert (mpd.volume, stored().ducked) == (60, {})
    listening.__exit__(None, None, None)


KILLED_WHILE_LISTENING = """
import asyncio, sys
from tests.music.conftest import talking_to

async def main():
    async with talking_to(sys.argv[1], sys.argv[2]) as talk:
        await talk.call("play_music")
        with talk.assistant.activity.doing("listening"):
            await asyncio.Event().wait()

asyncio.run(main())
"""


async def test_after_a_kill_it_comes_back_at_the_next_start(mpd, broker, with_players):
    with running([sys.executable, "-c", KILLED_WHILE_LISTENING, broker.address, mpd.address], cwd=ROOT) as process:
        wait_until(lambda: mpd.volume == 18, timeout=120)
        process.kill()
    assert mpd.volume == 18
    async with with_players(mpd) as talk:
        await talk.until(lambda: mpd.volume == 60 and not stored().ducked)


async def test_after_a_crash_a_volume_that_was_set_since_stays(mpd, with_players):
    stored().save({"mpd:lounge:stereo": Ducked(30, 9)})
    async with with_players(mpd) as talk:
        await talk.until(lambda: not stored().ducked)
        assert mpd.volume == 60


async def test_a_later_releases_file_is_left_and_ducking_still_works(mpd, with_players):
    paths.make_private(paths.state_folder())
    (file := paths.ducking_file(paths.state_folder())).write_text('{"version": 2}')
    async with with_players(mpd) as talk:
        await talk.call("play_music")
        with doing(talk, "listening"):
            await talk.until(lambda: mpd.volume == 18)
        await talk.until(lambda: mpd.volume == 60)
    assert file.read_text() == '{"version": 2}'


async def test_stop_and_louder_are_for_its_own_speech_before_the_music(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="blue hour")
        (speaking := doing(talk, "speaking")).__enter__()
        with doing(talk, "listening"):  # somebody cut in
            speaking.__exit__(None, None, None)
            assert await talk.say("stop") == "Okay."
            assert "Stereo" not in await talk.say("louder")
        assert await talk.say("stop") == "Paused Stereo."
        await talk.until(lambda: mpd.volume == 60)


async def test_a_station_in_another_room_turns_down_only_the_music_there(mpd, with_players, tmp_path):
    with Mpd(tmp_path) as kitchen:
        async with with_players(mpd, kitchen) as talk:
            await talk.call("play_music", room="all")
            with talk.assistant.activity.doing("listening", "kitchen"):
                await talk.until(lambda: kitchen.volume == 30)
                assert mpd.volume == 60
