"""Answering Home Assistant's satellites and app, where the settings turn that on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager

from housecall.app.features.parts import Parts


@asynccontextmanager
async def offer_agent(parts: Parts) -> AsyncIterator[None]:
    settings, hub = parts.settings.homeassistant.agent, parts.house.hub
    with ExitStack() as lifetime:
        if settings.port and parts.is_daemon:
            from housecall.frontends.wyoming_agent import WyomingAgent

            agent = WyomingAgent(settings, parts.assistant, hub.registries.room_of if hub else lambda *_: None)
            parts.assistant.faults.append(lambda: {"agent": agent.fault})
            lifetime.callback(asyncio.create_task(agent.run()).cancel)
        yield
