"""`housecall page`."""

from housecall.cli.options import with_settings
from housecall.errors import HousecallError
from housecall.frontends.local.client import ask_service
from housecall.settings.root import Settings


@with_settings
def page(settings: Settings) -> None:
    """Print the link that opens the page. It holds the token, so keep it secret."""
    print(page_link(settings))


def page_link(settings: Settings) -> str:
    if (link := ask_service(settings.name, "page")) is None:
        raise HousecallError("The daemon is not running, so there is no page. Start it with `housecall run`.")
    return str(link)
