"""Sums, units, the time, the date, the sun and chance."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.answers.almanac import Almanac
from housecall.answers.reckoning import Reckoning
from housecall.answers.tools import answer_tools
from housecall.app.features.parts import Parts


@asynccontextmanager
async def offer_answers(parts: Parts) -> AsyncIterator[None]:
    operations, language = parts.surroundings.operations, parts.assistant.language
    almanac = Almanac(operations.schedules.clock, operations.wording, language, parts.settings.place)
    for tool in answer_tools(almanac, Reckoning(language, almanac.country)):
        parts.catalog.setdefault(tool.name, tool)  # a user's own function keeps its name
    yield
