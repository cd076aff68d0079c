"""The link that opens the page, and the token in it."""

import asyncio
import logging
from pathlib import Path

from housecall import paths
from housecall.errors import HousecallError
from housecall.settings.secrets import read_secret
from housecall.settings.web import WebSettings
from housecall.store.page_token import SHORTEST_TOKEN, new_token, stored_token

log = logging.getLogger(__name__)

TOKEN_VARIABLE = "HOUSECALL_WEB_TOKEN"


def page_token(state_folder: Path) -> str:
    """The user's own, or else the stored one. Raises `HousecallError` if the user's is too short."""
    if given := read_secret(TOKEN_VARIABLE):
        if len(given) < SHORTEST_TOKEN:
            raise HousecallError(f"{TOKEN_VARIABLE} must be at least {SHORTEST_TOKEN} characters long.")
        return given
    try:
        return stored_token(paths.page_token_file(state_folder))
    except HousecallError as error:
        log.warning("The page's link will change at each start. %s", error)
        return new_token()


class PageLink:
    """What `housecall page` is told. Only the daemon knows it: a flag can set its port, and a credential its token."""

    def __init__(self, settings: WebSettings) -> None:
        self._link: str | None = None
        self._why_off = ""
        self._is_known = asyncio.Event()
        if not settings.port:
            self.set_off("Give it a port, with --web-port or [web] port.")

    def set(self, link: str) -> None:
        self._link = link
        self._is_known.set()

    def set_off(self, why: str) -> None:
        self._why_off = why
        self._is_known.set()

    async def tell(self, _: object) -> str:
        await self._is_known.wait()
        if self._link is None:
            raise HousecallError(f"The page is off. {self._why_off}")
        return self._link
