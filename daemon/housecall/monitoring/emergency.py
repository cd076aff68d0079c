"""What a cry for help comes to."""

from collections.abc import Mapping
from typing import Any

from housecall.calls.function import Fields
from housecall.calls.tool import Asker, Result, Tool
from housecall.functions.catalog import Catalog
from housecall.languages.language import Phrase, phrase
from housecall.monitoring.alerts import Alerts


class RaiseAlarm(Tool):
    def __init__(self, alerts: Alerts | None) -> None:
        """With no `alerts`, this is no daemon, and nothing could go on ringing."""
        super().__init__("raise_alarm", "Tell every room that someone needs help, until stopped. It phones nobody.")
        self.alerts = alerts

    def fields(self) -> Fields:
        return {}

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        return phrase("alert.action")

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        if self.alerts is None:
            return Result(phrase("cannot.emergency"), failed=True)
        self.alerts.call_for_help(asker.area)
        return Result(phrase("alert.raised"))


def alerts_in(catalog: Catalog) -> Alerts:
    """A daemon's."""
    tool = catalog["raise_alarm"]
    assert isinstance(tool, RaiseAlarm)
    assert tool.alerts
    return tool.alerts
