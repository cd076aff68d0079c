"""`housecall schedules`."""

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def schedules(settings: Settings) -> None:
    """List, change or cancel timers, alarms and commands for later."""
