"""Who may use the page: this host's own names, the page's own origin, and whoever has the token."""

import hmac
import socket
from urllib.parse import quote, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from housecall.settings.addresses import format_address
from housecall.settings.web import WebSettings, is_loopback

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


class AccessControl:
    def __init__(self, settings: WebSettings, token: str) -> None:
        self._token = token
        machine = socket.gethostname().lower()
        is_everywhere = settings.host in ("0.0.0.0", "::")
        host = machine if is_everywhere else settings.host
        self._names = {host, *settings.names}
        if not is_loopback(settings.host):
            self._names |= {machine, f"{machine.partition('.')[0]}.local"}
        self.url = f"http://{format_address(host, settings.port or 0)}/"
        self.link = f"{self.url}#token={quote(_as_bytes(token), safe='')}"

    def admits(self, token: object) -> bool:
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
