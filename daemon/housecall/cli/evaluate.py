"""`housecall evaluate`."""

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def evaluate(settings: Settings) -> None:
    """Score models on this home, without touching a device."""
