"""`housecall dataset`."""

from housecall.cli.options import with_settings
from housecall.settings.root import Settings


@with_settings
def dataset(settings: Settings) -> None:
    """Write training examples for this home's functions."""
