"""Who may use the page: this host's own names, the page's own origin, and whoever has the token."""

import hmac
import socket
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from housecall.errors import HousecallError
from housecall.settings.secrets import read_secret
from housecall.settings.web import WebSettings, is_loopback

TOKEN_VARIABLE = "HOUSECALL_WEB_TOKEN"
SHORTEST_TOKEN = 16  # guesses are not counted, so its length must defeat them

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    def __init__(self, settings: WebSettings) -> None:
        """Raises `HousecallError` if a token is needed and there is none that will do."""
        self._token = read_secret(TOKEN_VARIABLE)
        if settings.needs_token and not self._token:
            raise HousecallError(f"Beyond loopback it needs a token, in the variable or credential {TOKEN_VARIABLE}.")
        if self._token and len(self._token) < SHORTEST_TOKEN:
            raise HousecallError(f"{TOKEN_VARIABLE} must be at least {SHORTEST_TOKEN} characters long.")
        machine = socket.gethostname().lower()
        is_everywhere = settings.host in ("0.0.0.0", "::")
        host = machine if is_everywhere else settings.host
        self._names = {host, *settings.names}
        if not is_loopback(settings.host):
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{settings.port}/"

    def admits(self, token: object) -> bool:
        if self._token is None:
            return True
        return isinstance(token, str) and hmac.compare_digest(_as_bytes(token.strip()), _as_bytes(self._token))

    @web.middleware
    async def refuse_foreigners(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another site can aim a browser here: directly, which shows in `Origin`, or by its DNS, in `Host`."""
        host = request.headers.get("Host", "").lower()
        if not self._is_own(host, request):
            raise web.HTTPForbidden(text="Housecall does not answer to this name. If it should, add it to [web] names.")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Housecall answers only its own page.")
        return await handler(request)

    def _is_own(self, host: str, request: web.Request) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname
        except ValueError:
            return False
        reached_at = request.get_extra_info("sockname", [None])[0]
        return name is not None and (name in self._names or is_loopback(name) or name == reached_at)


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
