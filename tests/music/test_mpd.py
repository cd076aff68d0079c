"""Against a real MPD, with calls as a model, a routine or the page makes them."""

import logging
import signal
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from housecall.conversation.spoken_commands import SpokenCommands
from housecall_devices.device import Trait
from tests.support.mpd import Mpd, flac


@pytest.fixture
def streams(tmp_path):
    """The address of a web server that has /live.flac."""
    (tmp_path / "live.flac").write_bytes(flac())
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


async def test_it_plays_by_each_kind_of_name(mpd, with_players):
    mpd.run("playlistadd", 'Mum\'s "Dinner"', mpd.files[3])
    owls = ["Lights Out", "Turn Off the Light", "Paper Boats (2011 Remaster)"]
    async with with_players(mpd) as talk:
        assert await talk.call("play_music", query="lights out") == "Playing Lights Out by The Night Owls on Stereo."
        assert (mpd.playing, mpd.queue) == ("Lights Out", ["Lights Out"])
        mpd.run("random", 1)
        await talk.call("play_music", query="the album after dark")
        assert (mpd.playing, mpd.queue, mpd.run("status")["random"]) == ("Lights Out", owls, "0")
        for query, wanted in {
            "knight owls": owls,
            "some jazz": ["Blue Hour", "Paper Boats"],
            "paper boats by the night owls": owls[2:],
            "mums dinner playlist": ["Blue Hour"],
            "say when don't": ['Say "When" \\ Don\'t'],
            "first line\nclear\nsecond line": ["First Line clear Second Line"],
            "the live one by o'hare and sons": ['Say "When" \\ Don\'t', "First Line clear Second Line"],
            "林小溪的关灯以后": ["關燈以後"],
            "山路": ["loose/07 阿木 - 山路.flac"],
        }.items():
            assert (await talk.call("play_music", query=query)).startswith("Playing"), query
            assert sorted(mpd.queue) == sorted(wanted)
        await talk.call("play_music", volume=25, shuffle=True)
        assert (len(mpd.queue), mpd.volume, mpd.run("status")["random"]) == (len(mpd.files), 25, "1")


async def test_several_tracks_are_skipped_and_taken_back(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="the album after dark")
        assert (await talk.call("next_track", tracks=2)).startswith("Playing Paper Boats")
        await talk.say("undo")
        assert mpd.playing == "Lights Out"
        assert await talk.call("next_track", tracks=9) == "That was the last track."
        assert mpd.playing is None


async def test_what_is_not_found_changes_nothing(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="blue hour")
        for query in ("Red Minute", 'x"\nclear\nadd "'):
            assert (await talk.call("play_music", query=query, volume=5)).startswith("I couldn't find “")
        assert (mpd.playing, mpd.volume) == ("Blue Hour", 60)


async def test_the_controls(mpd, with_players):
    async with with_players(mpd) as talk:
        assert await talk.call("next_track") == await talk.call("pause_music") == "Nothing is playing on Stereo."
        assert mpd.playing is None
        await talk.call("play_music", query="harbour")
        assert await talk.call("next_track") == "Playing Paper Boats by Mara Quill on Stereo."
        assert await talk.call("previous_track") == "Playing Blue Hour by Mara Quill on Stereo."
        assert (await talk.call("pause_music"), mpd.playing) == ("Paused Stereo.", None)
        assert await talk.call("get_state", kind="player") == "Stereo is paused, at Blue Hour by Mara Quill."
        await talk.call("play_music")
        mpd.run("seekcur", 300)
        await talk.call("restart_track")
        assert (mpd.playing, float(mpd.run("status")["elapsed"]) < 300) == ("Blue Hour", True)
        await talk.call("set_shuffle", shuffle=True)
        await talk.call("set_repeat", repeat="one")
        assert [mpd.run("status")[mode] for mode in ("random", "repeat", "single")] == ["1", "1", "1"]
        await talk.call("set_repeat", repeat="off")
        await talk.call("play_music", query="lights out")
        assert await talk.call("next_track") == "That was the last track."
        await talk.call("resume_music")
        await talk.call("turn_off_everything")
        assert mpd.run("status")["state"] == "stop"


async def test_volume_and_mute(mpd, with_players):
    async with with_players(mpd) as talk:
        assert (await talk.call("adjust_player_volume", by=10), mpd.volume) == ("Set Stereo to volume 70.", 70)
        assert (await talk.call("mute_player", muted=True), mpd.volume) == ("Muted Stereo.", 0)
        assert (await talk.call("adjust_player_volume", by=-10), mpd.volume) == ("Stereo is muted.", 0)
        assert (await talk.call("play_music", query="blue hour")).endswith("which is muted.")
        assert (await talk.call("mute_player", muted=False), mpd.volume) == ("Unmuted Stereo.", 70)
        await talk.call("adjust_player_volume", by=-90)
        assert mpd.volume == 35


async def test_undo_puts_back_the_queue_that_somebody_made(mpd, with_players):
    for file in (mpd.files[7], mpd.files[0], mpd.files[5]):
        mpd.run("add", file)
    mpd.run("seek", 1, 200)
    theirs = mpd.queue
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="jazz", volume=90)
        assert await talk.say("undo") == "Playing Lights Out by The Night Owls on Stereo."
        assert (mpd.queue, mpd.volume, float(mpd.run("status")["elapsed"]) >= 200) == (theirs, 60, True)
        for call in ("next_track", "pause_music"):
            await talk.call(call)
            await talk.say("undo")
            assert mpd.playing == "Lights Out"


async def test_radio(mpd, with_players, streams):
    radio = {"Radio 4": f"{streams}/live.flac", "Gone FM": f"{streams}/gone.flac"}
    async with with_players(mpd, radio=radio) as talk:
        for arguments in ({"query": "radio four"}, {"query": "the radio"}, {"type": "station"}):
            assert await talk.call("play_music", **arguments) == "Playing Radio 4 on Stereo."
        assert await talk.call("next_track") == "Radio 4 is live, so it has no other track."
        assert (await talk.call("play_music", query=f"{streams}/other.flac")).startswith("I couldn't find")
        assert (
            await talk.call("play_music", query="Radio 5", type="station") == "I don't know a station called Radio 5."
        )
        assert mpd.queue == [radio["Radio 4"]]
        assert await talk.call("play_music", query="gone fm") == "Stereo couldn't play that."


async def test_it_follows_other_clients_and_new_music(mpd, with_players):
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="blue hour")
        file = mpd.add(("Brand New", "Mara Quill", "Later", "Jazz"))
        mpd.run("update")
        await talk.until(lambda: mpd.run("find", "file", file))
        mpd.run("setvol", 33)
        await talk.until(lambda: talk.state[Trait.VOLUME] == 33)
        assert await talk.call("play_music", query="brand new") == "Playing Brand New by Mara Quill on Stereo."


async def test_one_that_is_killed_is_offline_until_it_is_back(mpd, with_players, caplog):
    async with with_players(mpd) as talk:
        await talk.call("play_music", query="blue hour")
        mpd.kill()
        assert await talk.call("pause_music") == "Stereo is offline."
        await talk.until(lambda: not talk.state)
        assert await talk.call("get_state", kind="player") == "Stereo is offline."
        assert "no MPD answers" in talk.assistant.switchboard.faults["player Stereo (Lounge)"]
        mpd.start()
        await talk.until(lambda: talk.state)
        assert (await talk.call("play_music", query="晴天"), mpd.playing) == (
            "Playing 晴天 by 林小溪 on Stereo.",
            "晴天",
        )
        assert not any(talk.assistant.switchboard.faults.values())
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_one_that_is_frozen_does_not_start_when_it_thaws(mpd, with_players):
    async with with_players(mpd) as talk:
        mpd.process.send_signal(signal.SIGSTOP)
        try:
            assert await talk.call("play_music", query="blue hour") == "Stereo is offline."
            await talk.until(lambda: not talk.state)
        finally:
            mpd.process.send_signal(signal.SIGCONT)
        await talk.until(lambda: talk.state)
        assert mpd.queue == []


async def test_a_password_no_mixer_and_an_empty_library(tmp_path, with_players, caplog):
    server = Mpd(tmp_path, [], 'password "s3cret@read,add,control"', mixer="none")
    server.password = "s3cret"
    with server:
        async with with_players(f"wr0ng@{server.address}") as talk:
            assert await talk.call("play_music") == "Stereo is offline."
            assert "password" in talk.assistant.switchboard.faults["player Stereo (Lounge)"]
        async with with_players(f"s3cret@{server.address}") as talk:
            assert await talk.call("play_music") == "Stereo has no music in its library."
            assert await talk.call("set_player_volume", volume=20) == "Stereo responded, but did not do it."
    assert "wr0ng" not in caplog.text and "s3cret" not in caplog.text


async def test_one_with_a_short_queue_few_tags_and_no_playlists_still_plays(tmp_path, with_players):
    options = 'max_playlist_length "2"\nmetadata_to_use "title,genre"'
    with Mpd(tmp_path, options=options, has_playlists=False) as small:
        async with with_players(small) as talk:
            assert (await talk.call("play_music", query="rock")).startswith("Playing")
            assert len(small.queue) == 2


async def test_two_spellings_of_a_title_are_one_command_to_hearing(mpd, with_players):
    async with with_players(mpd) as talk:
        commands = SpokenCommands(talk.assistant.dialogue, "Lounge", "en")
        owls, halls, pause = map(commands.read, ("play the night owls", "play the night halls", "pause the music"))
    assert owls.is_a_command and not owls.is_narrow
    assert owls.effect == halls.effect != pause.effect
