"""What the page, health and `housecall automations` see of the automations, and ask of them."""

from typing import Any

from housecall.automations.automations import Automations
from housecall.automations.wording import AutomationWording
from housecall.calls.refusal import Refusal
from housecall.errors import HousecallError
from housecall.languages.language import Language
from housecall.store.automations import Automation
from housecall_devices.switchboard import Switchboard

_MOST_RESTORABLE = 100
_MOST_FAULTS_TOLD = 3


class AutomationService:
    def __init__(self, automations: Automations, wording: AutomationWording, language: Language) -> None:
        self._automations, self._wording, self._language = automations, wording, language
        self._removed: dict[int, Automation] = {}

    async def respond(self, request: Any) -> dict[str, Any]:
        """JSON in, JSON out. Raises `HousecallError`."""
        if self._automations.read_fault:
            raise HousecallError(self._automations.read_fault)
        try:
            await self._change(request)
        except Refusal as refusal:
            raise HousecallError(self._automations.write_fault or self._language.say(refusal.reason)) from None
        standing = [*self._automations.by_id.values()]
        listed = standing[-most:] if isinstance(most := request.get("most"), int) else standing
        return {"automations": list(map(self._listed, listed)), "more": len(standing) - len(listed)}

    async def _change(self, request: Any) -> None:
        match request:
            case {"cancel": list(ids)}:
                removed = {one.id: one for one in self._having(ids)}
                await self._automations.change(drop=removed)
                self._removed = dict([*self._removed.items()][-_MOST_RESTORABLE:]) | removed
            case {"restore": int(key)}:
                if key not in self._removed:
                    raise Refusal("not_restorable")
                await self._automations.change([self._removed[key]])
                self._removed.pop(key, None)
            case {"pause": list(ids)} | {"resume": list(ids)}:
                await self._automations.change(
                    [one.but(paused="pause" in request, ran_away=False) for one in self._having(ids)]
                )

    def _having(self, ids: list[Any]) -> list[Automation]:
        if unknown := [key for key in ids if not isinstance(key, int) or key not in self._automations.by_id]:
            raise HousecallError(f"There is no automation {unknown[0]}. `housecall automations` lists them.")
        return [self._automations.by_id[key] for key in ids]

    def _listed(self, automation: Automation) -> dict[str, Any]:
        return {
            "id": automation.id,
            "text": self._language.say_all([self._wording.describe(automation.but(paused=False))]),
            "once": automation.once,
            "paused": automation.paused,
            "area": automation.area,
        }


class AutomationHealth:
    def __init__(self, automations: Automations, switchboard: Switchboard) -> None:
        self._automations, self._switchboard = automations, switchboard
        self._looked_at: object = None
        self._found: list[tuple[str | None, str]] = []  # a device that is not there, if that is the cause, and the text

    def faults(self) -> dict[str, str | None]:
        """A device is not missed while its backend is away."""
        automations = self._automations
        if (revisions := (automations.revision, self._switchboard.home.revision)) != self._looked_at:
            self._looked_at, self._found = (
                revisions,
                [fault for one in automations.by_id.values() for fault in self._of(one)],
            )
        found = [text for key, text in self._found if key is None or self._switchboard.is_ready(key)]
        more = [f"There are {len(found) - _MOST_FAULTS_TOLD} more."] * (len(found) > _MOST_FAULTS_TOLD)
        causes = (automations.read_fault, automations.write_fault, *found[:_MOST_FAULTS_TOLD], *more)
        return {"automations": " ".join(filter(None, causes)) or None}

    def _of(self, automation: Automation) -> list[tuple[str | None, str]]:
        which = f"Automation {automation.id} ({automation.title})"
        if automation.paused:
            return [(None, f"{which} kept firing, and was paused.")] if automation.ran_away else []
        gone = ((key, name) for key, name in automation.devices.items() if not self._switchboard.home.get(key))
        return [(key, f"{which} needs {name}, which is no longer there.") for key, name in gone]
