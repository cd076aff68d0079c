"""The broker, Home Assistant, and their devices."""

from collections.abc import Iterator

from housecall.app.advice import ANNOUNCE, EXPOSE, broker_fault, hub_fault, room_faults, routine_faults
from housecall.app.assembly import open_assistant
from housecall.app.house import House, open_house
from housecall.cli.doctor.diagnosis import Diagnosis, bounded, verdict
from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.functions.catalog import Catalog
from housecall.naming.clashes import twins, unnamed
from housecall.settings.root import Settings
from housecall.settings.secrets import HUB_TOKEN_VARIABLE
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home
from housecall_devices.switchboard import Switchboard

_BROKER_FIXES = {
    "unreachable": "Start the broker, or name the right one with `housecall init` or --broker HOST:PORT. "
    "For Home Assistant, give --homeassistant HOST:PORT.",
    "refused_login": "Check `username` and `password` under [broker].",
    "tls": "Check the port, and `tls` and `ca_file` under [broker].",
}
_HUB_FIXES = {
    "unreachable": "The address is at fault, not the token. Start Home Assistant, or mend `url` under [homeassistant].",
    "refused_login": "The address is right. In Home Assistant, make a token under your profile > Security, and give it "
    f"to `housecall init`, or put it in {HUB_TOKEN_VARIABLE} or the `token_file` under [homeassistant].",
    "tls": "Check `url` and `ca_file` under [homeassistant]. It speaks plain http unless it was set up for TLS.",
}
_USE_KNOWN_NAMES = "Use the names that `housecall devices` shows."
_RENAME = "Give each a name or room of its own: with `housecall init`, on the page, or by id under [[overrides]]."


class HomeCheck:
    MEND_SETTINGS = "Mend that setting or function, then run `housecall doctor` again for the other checks."

    def __init__(self, settings: Settings, catalog: Catalog) -> None:
        self._settings, self._catalog = settings, catalog
        self._settings_finding = Diagnosis(
            "settings", True, f"valid: language {settings.language}, room {settings.area or 'not named'}"
        )
        self.home: Home | None = None  # once a backend has told of it

    async def run(self) -> list[Diagnosis]:
        part, fixes = ("broker", _BROKER_FIXES) if self._settings.uses_broker else ("home assistant", _HUB_FIXES)
        findings = await bounded(part, fixes["unreachable"], self._look())
        return [self._settings_finding, *findings]

    async def _look(self) -> list[Diagnosis]:
        settings = self._settings
        async with open_house(settings) as house:
            await house.switchboard.ready()
            findings = list(_sources(house))
            if any(backend.is_ready for backend in (house.mqtt, house.hub) if backend):
                self.home = house.switchboard.home
                findings += self._devices(house.switchboard)
            try:
                async with open_assistant(settings, self._catalog, house) as assistant:
                    findings += self._names_in_settings(assistant)
            except HousecallError as error:  # some faults only show once the parts are put together
                self._settings_finding = Diagnosis("settings", False, str(error), self.MEND_SETTINGS)
        return findings

    def _devices(self, switchboard: Switchboard) -> Iterator[Diagnosis]:
        settings, home = self._settings, switchboard.home
        skipped = f"; {len(switchboard.skipped)} skipped (housecall devices --skipped)" if switchboard.skipped else ""
        # There is always a screen, so one that nobody declared shows nothing.
        if not (settings.devices or settings.functions or any(one.kind is not Kind.SCREEN for one in home.devices)):
            fix = f"{EXPOSE}." if settings.hub_url else f"{ANNOUNCE}, or declare [[devices]] in the settings."
            yield Diagnosis("devices", False, f"none was announced or declared{skipped}", fix)
            return
        yield Diagnosis("devices", True, f"devices: {len(home.devices)}, rooms: {len(home.rooms)}{skipped}")
        lacking = f"; {count} could use a room or a name (housecall init)" if (count := len(unnamed(home))) else ""
        yield verdict("names", list(map(_alike, twins(home.devices))), _RENAME, f"each can be singled out{lacking}")

    def _names_in_settings(self, assistant: Assistant) -> Iterator[Diagnosis]:
        if self.home and (self._settings.area or self._settings.floors):
            yield verdict("rooms", list(room_faults(self.home, assistant.area)), _USE_KNOWN_NAMES, "each has a device")
        if self.home and self._settings.routines:
            yield verdict("routines", list(routine_faults(assistant)), _USE_KNOWN_NAMES, "every step would run")


def _sources(house: House) -> Iterator[Diagnosis]:
    link = house.link
    if house.mqtt and house.mqtt.is_ready:
        yield Diagnosis("broker", True, f"connected to {link.settings.host}:{link.settings.port}")
    elif house.mqtt:
        yield Diagnosis("broker", False, broker_fault(link), _BROKER_FIXES[link.problem or "unreachable"])
    if (hub := house.hub) and hub.is_ready:
        yield Diagnosis("home assistant", True, f"connected to {hub.link.url}")
    elif hub:
        yield Diagnosis("home assistant", False, hub_fault(hub.link), _HUB_FIXES[hub.problem or "unreachable"])


def _alike(devices: list[Device]) -> str:
    listed = ", ".join(f'"{one.name}" ({one.room or "no room"}, id {one.id})' for one in devices[:4])
    return f"{len(devices)} cannot be told apart: {listed}."
