"""Finding and pairing satellites."""

import asyncio
import json
import subprocess
import sys
import tomllib

import pytest

from housecall import paths
from housecall.cli.doctor.satellites import check_satellites
from housecall.settings.loading import load_settings
from housecall.stations.satellites import SatelliteLinks
from housecall.store.satellite_keys import KeyStore
from tests.support.daemon import housecall, housecall_here
from tests.support.esphome import KEY, WireDevice
from tests.support.processes import free_port
from tests.support.wyoming import satellite


async def satellites(*args):
    return await asyncio.to_thread(housecall_here, "satellites", *args)


def stored_keys():
    return KeyStore(paths.satellite_keys_file(paths.state_folder())).load()


async def test_a_wyoming_satellite_is_paired_in_a_step_and_the_file_stays_as_it_was(tmp_path):
    (file := tmp_path / "home.toml").write_bytes(before := b"# Mine\r\narea = 'Hall'\r\n[web]\r\nport = 1")
    async with satellite() as room:
        await room.listens()
        paired = await satellites("--add", f"TCP://{room.address}", "--room", 'Leo\'s "Room"', "--config", file)
        assert (paired.returncode, "played a test sound" in paired.stdout) == (0, True), paired.stderr
        assert abs(room.played).max() > 0.1
        assert "paired already" in (await satellites("--add", room.address, "--config", file)).stdout
        assert [one.ok for one in await check_satellites(load_settings(file))] == [True]
    assert file.read_bytes().startswith(before)
    assert tomllib.loads(file.read_text())["satellites"] == [{"room": 'Leo\'s "Room"', "wyoming": room.address}]
    (finding,) = await check_satellites(load_settings(file))
    assert (finding.ok, "cannot be reached" in finding.detail) == (False, True)


async def test_a_wyoming_satellite_that_another_program_runs_is_said_to_be(monkeypatch):
    async with satellite() as room:
        await room.listens()
        settings = load_settings(flags={"satellites": [{"room": "Den", "wyoming": room.address}]})
        async with SatelliteLinks(settings).trying(settings.satellites[0]):
            monkeypatch.setattr("housecall.stations.wyoming_satellite.ACCEPTS_WITHIN_S", 1)
            (finding,) = await check_satellites(settings)
    assert (finding.ok, "is run by another program" in finding.detail) == (False, True)


async def test_a_key_is_set_only_when_asked_for_and_never_replaced():
    async with WireDevice().serving() as puck:
        assert "has no key" in (await satellites("--add", puck.address, "--room", "Den")).stdout
        assert (puck.key, stored_keys(), len(puck.played)) == (None, {}, 1)
        paired = await satellites("--add", "den", "--set-key")
        assert (stored_keys(), puck.key_came_unseen) == ({puck.address: (key := puck.key)}, True)
        assert key not in paired.stdout + paths.settings_file().read_text()
        await satellites("--add", "den", "--set-key")
        assert puck.key == key


async def test_a_device_with_a_key_is_paired_only_with_it():
    async with WireDevice(KEY).serving() as puck:
        add = ["--add", puck.address, "--room", "Den"]
        assert "needs its key" in (await satellites(*add, "--set-key")).stderr
        assert not paths.settings_file().exists()
        paired = await asyncio.to_thread(housecall, "satellites", *add, "--key-stdin", input=f'  key: "{KEY}"\r\n')
        assert (paired.returncode, stored_keys(), len(puck.played)) == (0, {puck.address: KEY}, 1), paired.stderr


async def test_what_is_no_satellite_is_not_paired():
    async with WireDevice(has_a_voice=False).serving() as plug:
        assert "has no voice assistant" in (await satellites("--add", plug.address, "--room", "Den")).stderr
    refused = await satellites("--add", f"127.0.0.1:{free_port()}", "--room", "Den")
    assert "cannot be reached (Connection refused)." in refused.stderr
    assert not paths.settings_file().exists()


def test_they_are_found_by_mdns():
    isolated = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*isolated, "true"]).returncode:
        pytest.skip("mDNS is only tried in a network namespace, and this user may not make one")
    script = 'ip link set lo up multicast on && ip route add 224.0.0.0/4 dev lo && "$0" -m tests.stations.on_mdns'
    found = json.loads(subprocess.run([*isolated, "sh", "-c", script, sys.executable], stdout=-1, check=True).stdout)[
        "found"
    ]
    assert [(one["kind"], one["name"], one["address"].split(":")[0], one["has_a_key"]) for one in found] == [
        ("esphome", "Locked", "locked.local", True),
        ("esphome", "Puck", "puck.local", False),
        ("wyoming", "test", "127.0.0.1", False),
    ]
