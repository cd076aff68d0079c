"""Names and rooms that are given on the page, or in `housecall init`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from housecall.app.features.parts import Parts
from housecall.app.features.schedules import make_schedule_tools
from housecall.app.house import House, name_store
from housecall.functions.catalog import Catalog
from housecall.guard.guard import Guard
from housecall.languages.language import load_language
from housecall.naming.service import NamingService
from housecall.settings.root import Settings
from housecall.understanding.halting import MotionTracker
from housecall.understanding.interpreter import Interpreter, Surroundings


def naming_of(settings: Settings, house: House, catalog: Catalog) -> NamingService:
    guard = Guard(house.switchboard.home, catalog, settings.confirm)
    home, language = house.switchboard.home, load_language(settings.language)
    surroundings = Surroundings(make_schedule_tools(settings, language), MotionTracker(home, catalog))
    interpreter = Interpreter(home, catalog, language.code, surroundings)
    return NamingService(house.switchboard, name_store(settings), guard, interpreter, language)


@asynccontextmanager
async def offer_naming(parts: Parts) -> AsyncIterator[None]:
    parts.serve("names", naming_of(parts.settings, parts.house, parts.catalog).serve)
    yield
