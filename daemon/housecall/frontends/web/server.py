"""Serves the page: its files, and one WebSocket for all that is live."""

import asyncio
import logging
import sys
from pathlib import Path

import jinja2
from aiohttp import web

from housecall.errors import HousecallError, why_unreachable
from housecall.frontends.daemon_view import DaemonView
from housecall.frontends.printing import printable
from housecall.frontends.web.access import AccessControl, add_headers
from housecall.frontends.web.connections import PageConnections
from housecall.frontends.web.link import PageLink, page_token
from housecall.languages.language import Language, phrase

log = logging.getLogger(__name__)

_FOLDER = Path(__file__).parent
_LONGEST_HEADER = 2**16  # browsers send it the cookies of every other server on this host
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


async def serve_page(view: DaemonView, link: PageLink) -> None:
    """Runs until it is cancelled. Where the page cannot be served, it says why and returns."""
    settings, language = view.settings.web, view.assistant.language
    try:
        access = AccessControl(settings, page_token(view.settings.state_folder))
    except HousecallError as error:
        _go_without(link, str(error))
        return
    connections = PageConnections(view, access)
    application = _application(language, access, connections)
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1, max_field_size=_LONGEST_HEADER)
    await runner.setup()
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
        link.set(access.link)
        _tell_address(access, language, view.settings.demo)
        await asyncio.Event().wait()
    except OSError as error:
        fix = "Choose another port with --web-port, or check [web] host."
        _go_without(link, f"{settings.host}, port {settings.port}: {why_unreachable(error)}. {fix}")
    finally:
        connections.end_all()
        await runner.cleanup()


def _tell_address(access: AccessControl, language: Language, is_demo: bool) -> None:
    """The token goes only to a terminal. Any other output may be a journal or a file that others can read."""
    without_token = language.say(phrase("page.address_alone", url=access.url))
    if sys.stdout and sys.stdout.isatty():
        print(printable(language.say(phrase("page.address", url=access.link))), end="\n\n", flush=True)
    elif is_demo:  # which shows no log
        print(printable(without_token), end="\n\n", flush=True)
    else:
        log.info("%s", without_token)


def _go_without(link: PageLink, why: str) -> None:
    log.warning("The page is off. %s", why)
    link.set_off(why)


def _application(language: Language, access: AccessControl, connections: PageConnections) -> web.Application:
    template = jinja2.Template(
        (_FOLDER / "page.html").read_text(encoding="utf-8"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    html = template.render(words=language.data("page"))
    files = {path.name: path for path in (_FOLDER / "static").iterdir() if path.suffix in _TYPES}

    async def page(_: web.Request) -> web.Response:
        return web.Response(text=html, content_type="text/html")

    async def static(request: web.Request) -> web.FileResponse:
        if (path := files.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        return web.FileResponse(path, headers={"Content-Type": f"{_TYPES[path.suffix]}; charset=utf-8"})

    application = web.Application(middlewares=[access.refuse_foreigners])
    application.on_response_prepare.append(add_headers)
    application.add_routes([web.get("/", page), web.get("/static/{name}", static), web.get("/live", connections.serve)])
    return application
