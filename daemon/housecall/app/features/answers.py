"""Sums, units, the time, the date, the sun and chance."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.answers.calculator import Calculator
from housecall.answers.time_and_date import TimeAndDate
from housecall.answers.tools import answer_tools
from housecall.app.features.parts import Parts


@asynccontextmanager
async def offer_answers(parts: Parts) -> AsyncIterator[None]:
    operations, language = parts.surroundings.operations, parts.assistant.language
    time_and_date = TimeAndDate(operations.schedules.clock, operations.wording, language, parts.settings.place)
    for tool in answer_tools(time_and_date, Calculator(language, time_and_date.country)):
        parts.catalog.setdefault(tool.name, tool)  # a user's own function keeps its name
    yield
