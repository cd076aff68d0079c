import pytest

from housecall.cli.doctor.players import check_players
from housecall.errors import HousecallError
from housecall.functions.catalog import make_catalog
from housecall.functions.user_functions import UserFunction
from housecall.settings.loading import load_settings
from housecall.settings.root import Settings
from tests.support.mpd import Mpd
from tests.support.processes import free_port


def loaded(tmp_path, text):
    (file := tmp_path / "housecall.toml").write_text(text, encoding="utf-8")
    return load_settings(file, {})


@pytest.mark.parametrize(
    ("address", "endpoint"),
    [
        ("Pi.local", ("pi.local", 6600)),
        (" 10.0.0.2:6601 ", ("10.0.0.2", 6601)),
        ("mpd://pi:6601/", ("pi", 6601)),
        ("[::1]:6601", ("::1", 6601)),
        ("pass@word@pi", ("pi", 6600)),
        ("/run/mpd/socket", ("/run/mpd/socket", 6600)),
    ],
)
def test_addresses(tmp_path, address, endpoint):
    [player] = loaded(tmp_path, f'[[players]]\r\nname = "Stereo"\r\nmpd = "{address}"\r\n').players
    assert player.endpoint == endpoint
    assert "word" not in player.mpd


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('[[players]]\nname = "A"\nmpd = "hunter2@pi:loud"', "HOST:PORT"),
        ('[[players]]\nname = "A"\nmpd = "http://pi"', "HOST:PORT"),
        ('[[players]]\nname = "A"\nmpd = "pi"\npassword = "hunter2\\nclear"', "line break"),
        ('[[players]]\nname = "A"\nmpd = "a"\n[[players]]\nname = "a"\nmpd = "b"', "duplicate"),
        ('[radio]\nOne = "file:///etc/passwd"', "http://"),
        ('[radio]\nOne = "http://radio.example/\\nclear"', "http://"),
        ('[[devices]]\nname = "A"\nkind = "player"', "players"),
    ],
)
def test_a_fault_is_named_and_no_password_is(tmp_path, text, fault):
    with pytest.raises(HousecallError, match=fault) as raised:
        loaded(tmp_path, text)
    assert "hunter2" not in str(raised.value)


def test_a_users_own_play_music_keeps_its_name():
    own = UserFunction("play_music", "Start the record player.", [], {}, lambda _handle: None)
    assert make_catalog(own=[own])["play_music"] is own


async def test_doctor(mpd, tmp_path):
    with Mpd(tmp_path, mixer="none") as fixed, Mpd(tmp_path, []) as empty:
        fixed.run("add", fixed.files[0])
        fixed.run("play")
        addresses = [mpd.address, f"127.0.0.1:{free_port()}", f"wrong@{mpd.address}", fixed.address, empty.address]
        players = [{"name": f"P{number}", "mpd": address} for number, address in enumerate(addresses)]
        well, *unwell = await check_players(Settings.model_validate({"players": players}))
    assert well.ok and f"tracks: {len(mpd.files)}" in well.detail
    for finding, fix in zip(unwell, ("Start MPD", "password", "mixer_type", "music_directory"), strict=True):
        assert not finding.ok and fix in finding.fix
