"""Opening a page on a screen. Only addresses from the settings are ever sent."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from housecall.functions.device_function import DeviceFunction, Subject
from housecall_devices.device import Kind, State, Trait


class Browser(DeviceFunction):
    def __init__(self, home_page: str, sites: Mapping[str, str]) -> None:
        def open_browser(screen: Subject, site: str | None = None) -> State:
            """Open the web browser, on its home page or on a named site."""
            return {Trait.URL: sites.get(site or "", home_page)}

        choices: Any = Literal[(*sites, "home")]
        site = Annotated[choices | None, Field(description="The site, if one was named")]
        super().__init__(open_browser, (Kind.SCREEN,), {"site": (site, None)})
        self.sites = tuple(sites)
