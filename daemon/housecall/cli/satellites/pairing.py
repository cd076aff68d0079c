"""Pairing one satellite: its room, its key, a test sound, and its table in the settings."""

import asyncio
import base64
import json
import os
import secrets
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from types import SimpleNamespace

from aioesphomeapi import ZERO_NOISE_PSK

from housecall import paths
from housecall.cli.options import Options
from housecall.cli.prompts import ask, can_ask, confirm, tell
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_service, running_daemon
from housecall.settings.addresses import format_address, host_and_port
from housecall.settings.loading import load_settings
from housecall.settings.root import Settings
from housecall.settings.satellites import ESPHOME_PORT, WYOMING_PORT, SatelliteSettings
from housecall.sound.samples import Sound
from housecall.speaking.tones import bell
from housecall.stations.discovery import FoundSatellite, find_satellites
from housecall.stations.esphome.connection import HasNoKey, KeyNeeded, connected
from housecall.stations.satellites import SatelliteLinks
from housecall.store.satellite_keys import KeyStore
from housecall.wyoming_connection import WyomingConnection

_KEY_BYTES = 32
_DESCRIBES_WITHIN_S = 3.0
_KEY_TAKES_S = 1.0  # it then drops its connections, and starts again with the key
_WHERE_KEYS_ARE = (
    "It has an encryption key. That is under `api:` in its ESPHome configuration, or else in Home Assistant's "
    ".storage/esphome.encryption_keys. If Housecall gave it one at another address, it is in {keys}."
)


@dataclass(frozen=True, slots=True)
class Pairing:
    options: Options
    settings: Settings
    room: str | None = None
    sets_a_key: bool = False
    reads_a_key: bool = False

    @property
    def _keys(self) -> KeyStore:
        return SatelliteLinks(self.settings).keys

    def pair(self, which: str | FoundSatellite) -> None:
        """Raises `HousecallError`."""
        found = self._found(which) if isinstance(which, str) else which
        known = next((one for one in self.settings.satellites if one.address == found.address), None)
        if not (room := known.room if known else (self.room or ask("Which room is it in?", found.room) or "").strip()):
            raise HousecallError("Say which room it is in, with --room.")
        satellite = known or SatelliteSettings.model_validate({"room": room, found.kind: found.address})
        if satellite.esphome and not satellite.key_variable:
            try:
                self._set_up_key(satellite)
            except HousecallError as error:
                raise HousecallError(f"The device at {satellite.address} {str(error).rstrip('.')}.") from None
        if known:
            tell(f"{known.label} was paired already. Its room is in the settings.")
            return
        tell(asyncio.run(self._tried(satellite)))
        self._add_to_the_settings(satellite)
        if (daemon := running_daemon(self.settings.name)) and not daemon.is_demo:
            ask_service(self.settings.name, "reload")
        tell(
            f"Paired, in {room}." + ("" if daemon and not daemon.is_demo else " It answers once `housecall run` runs."),
            "green",
        )

    def _found(self, which: str) -> FoundSatellite:
        if known := next((one for one in self.settings.satellites if one.label.casefold() == which.casefold()), None):
            return FoundSatellite(known.kind, which, known.address, known.address)
        if "." in which or ":" in which:
            with suppress(ValueError):
                return asyncio.run(_at(which.removeprefix("http://")))
        named = [one for one in asyncio.run(find_satellites()) if which.strip().casefold() in one.name.casefold()]
        if len(named) != 1:
            how_many = "Several satellites on the network have" if named else "No satellite on the network has"
            raise HousecallError(
                f'{how_many} "{which}" in the name. Give its HOST:PORT; `housecall satellites` lists them.'
            )
        return named[0]

    def _set_up_key(self, satellite: SatelliteSettings) -> None:
        key = _checked(sys.stdin.readline()) if self.reads_a_key else self._keys.load().get(satellite.address)
        while True:
            try:
                takes_a_key, takes_it_unseen = asyncio.run(_key_abilities(satellite, key))
                break
            except HasNoKey:
                tell("It has no key now.")
                key = None
            except KeyNeeded:
                if self.reads_a_key or not can_ask():
                    wrong = "has another key than the one that was given" if key else "needs its key"
                    raise HousecallError(f"{wrong}. Run this at a terminal, or give the key with --key-stdin") from None
                tell("That is not its key." if key else _WHERE_KEYS_ARE.format(keys=self._keys.path))
                key = _checked(ask("Its key", is_secret=True) or "")
        if key or satellite.address in self._keys.load():
            self._keys.save(satellite.address, key)
        if key is None and takes_a_key and self._may_set_a_key():
            self._keys.save(satellite.address, key := base64.b64encode(secrets.token_bytes(_KEY_BYTES)).decode())
            asyncio.run(_set_key(satellite, key, takes_it_unseen))  # stored first, or a crash would lock everyone out
            tell(f"It now has a key, which is kept in {self._keys.path}.")
        elif key is None:
            tell("It has no key, so others on this network can listen in and use it.", "yellow")

    def _may_set_a_key(self) -> bool:
        question = "It has no key. Give it one? Home Assistant and other programs then need that key too."
        return self.sets_a_key or confirm(question, False)

    async def _tried(self, satellite: SatelliteSettings) -> str:
        async def sound() -> AsyncIterator[Sound]:
            yield bell()

        try:
            async with SatelliteLinks(self.settings).trying(satellite) as link:
                reply_text = SimpleNamespace(text="", expects_answer=False, is_a_ring=False)
                if link.can_speak_unasked and await link.play(sound(), reply_text):
                    return "It has played a test sound."
                return link.fault or "It is connected, but cannot play a sound unasked."
        except HousecallError as error:
            if satellite.wyoming:
                raise
            return str(error)  # it has been reached, and Housecall takes it up as soon as it is let

    def _add_to_the_settings(self, satellite: SatelliteSettings) -> None:
        """At the end, so that all else stays as it was written."""
        path = (self.options.given["config"] or paths.settings_file()).resolve()
        values = {"room": satellite.room, satellite.kind: satellite.address}
        lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
        table, draft = "[[satellites]]\n" + "".join(lines), path.with_name(f"{path.name}.draft")
        try:
            before = path.read_bytes() if path.exists() else b""
            added = ("\n" if before.endswith(b"\n") else "\n\n" if before else "") + table
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(mode=0o600)
            draft.write_bytes(before + (added.replace("\n", "\r\n") if b"\r\n" in before else added).encode())
            load_settings(draft)
            if before:
                shutil.copymode(path, draft)
                os.chown(draft, path.stat().st_uid, path.stat().st_gid)
            draft.replace(path)
        except (OSError, HousecallError) as error:
            with suppress(OSError):
                draft.unlink()
            why = error.strerror if isinstance(error, OSError) else str(error).removeprefix(f"{draft}: ").rstrip(".")
            raise HousecallError(f"{path} was left as it is ({why}). Add this satellite there:\n\n{table}") from None


async def _at(address: str) -> FoundSatellite:
    """Its port, or else its answer, tells its kind. Raises `ValueError` for what is no address."""
    host, port = host_and_port(address, WYOMING_PORT)
    if port != ESPHOME_PORT:
        with suppress(HousecallError, TimeoutError):
            async with asyncio.timeout(_DESCRIBES_WITHIN_S), WyomingConnection.opened(host, port) as connection:
                await connection.write("describe")
                await connection.read()
                return FoundSatellite("wyoming", host, format_address(host, port), format_address(host, port))
    address = format_address(*host_and_port(address, ESPHOME_PORT))
    return FoundSatellite("esphome", host, address, address)


def _checked(key: str) -> str:
    key = key.strip().removeprefix("\ufeff").removeprefix("key:").strip().strip("\"'")
    with suppress(ValueError):
        if len(base64.b64decode(key, validate=True)) == _KEY_BYTES:
            return key
    raise HousecallError("was not paired: a key is 44 letters, digits and signs, and ends in =")


async def _key_abilities(satellite: SatelliteSettings, key: str | None) -> tuple[bool, bool]:
    async with connected(*satellite.host_and_port, key) as device:
        return device.info.api_encryption_supported, device.info.api_encryption_provisionable


async def _set_key(satellite: SatelliteSettings, key: str, unseen: bool) -> None:
    async with connected(*satellite.host_and_port, ZERO_NOISE_PSK if unseen else None) as device:
        if not await device.client.noise_encryption_set_key(key.encode()):
            raise HousecallError("refused the key. Pair it again")
    await asyncio.sleep(_KEY_TAKES_S)
