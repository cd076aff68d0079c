"""Shopping, to-do and other lists."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall import paths
from housecall.app.features.parts import Parts
from housecall.lists.lists import Lists
from housecall.lists.service import ListService
from housecall.lists.sources import StoredLists
from housecall.lists.tools import list_tools
from housecall.store.lists import ListStore

log = logging.getLogger(__name__)


@asynccontextmanager
async def offer_lists(parts: Parts) -> AsyncIterator[None]:
    assistant, others = parts.assistant, []
    if parts.house.hub:
        from housecall.lists.hub import HubLists

        others.append(HubLists(parts.house.hub))
    lists = Lists(StoredLists(ListStore(paths.lists_file(parts.settings.state_folder))), others)
    if lists.own.fault:
        log.warning("%s", lists.own.fault)
    for tool in list_tools(lists):
        parts.catalog.setdefault(tool.name, tool)  # a user's own function keeps its name
    parts.serve("lists", ListService(lists, assistant.language).respond)
    yield
