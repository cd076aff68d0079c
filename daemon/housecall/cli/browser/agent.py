"""The agent behind `housecall browser`. Anyone on the broker can write to it, so it takes little on trust."""

import asyncio
import json
import logging
import secrets
import signal
import time
from collections import deque

from pydantic import BaseModel, ValidationError

from housecall import systemd
from housecall.desktop import LONGEST_ADDRESS, is_web_address, open_page
from housecall_devices.link import Incoming, Link
from housecall_devices.orders import Message
from housecall_devices.settings import BrokerSettings

log = logging.getLogger(__name__)

MOST_PAGES = 5
PER_SECONDS = 30


class _Page(BaseModel):
    url: str


def address_in(payload: bytes) -> str | None:
    """The web address in `{"url": ...}`, or in a payload that is nothing else."""
    if len(payload) > 4 * LONGEST_ADDRESS:
        return None
    try:
        url = _Page.model_validate_json(payload).url.strip()
    except ValidationError:
        url = payload.decode(errors="surrogateescape").strip()
    return url if is_web_address(url) else None


class PageRateLimit:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=MOST_PAGES)

    def allows(self, now: float) -> bool:
        if len(self._times) == MOST_PAGES and now - self._times[0] < PER_SECONDS:
            return False
        self._times.append(now)
        return True


class BrowserAgent:
    def __init__(self, link: Link, topic: str) -> None:
        self._link = link
        self._topic = topic
        self._limit = PageRateLimit()
        self._waiting: asyncio.Queue[str] = asyncio.Queue()
        link.subscribe(topic, self._receive)

    async def run(self) -> None:
        while True:
            url = await self._waiting.get()
            if await open_page(url):
                log.info("Opened a page.")  # an address may hold a secret
                self._link.publish(Message(f"{self._topic}/opened", json.dumps({"url": url}, ensure_ascii=False)))
            else:
                log.warning("No browser took the page. Install one, or name its command in BROWSER.")

    def _receive(self, message: Incoming) -> None:
        if message.retained:
            log.info("Ignored a retained message, which was meant for an earlier time.")
        elif (url := address_in(message.payload)) is None:
            log.warning('Ignored a message that is not {"url": ...} with an http or https address.')
        elif not self._limit.allows(time.monotonic()):
            log.warning("Ignored a page: at most %d are opened in %d seconds.", MOST_PAGES, PER_SECONDS)
        else:
            self._waiting.put_nowait(url)


async def serve(broker: BrokerSettings, topic: str) -> None:
    """Runs until SIGTERM or Ctrl-C."""
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with Link(broker, f"housecall-browser-{secrets.token_hex(4)}") as link, asyncio.TaskGroup() as group:
        agent = BrowserAgent(link, topic)
        jobs = agent.run(), _announce(link, topic), systemd.keep_watchdog(lambda: True)
        tasks = [group.create_task(job) for job in jobs]
        await stop.wait()
        systemd.notify("STOPPING=1")
        for task in tasks:
            task.cancel()


async def _announce(link: Link, topic: str) -> None:
    if await link.wait_connected(10) and await link.flush(10):
        print(f"Opening the pages that are sent to {topic}.", flush=True)
    systemd.notify("READY=1")  # also without a broker, for which the link keeps trying
