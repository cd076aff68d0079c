"""The assistant that the settings come to."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from housecall import paths
from housecall.app.features.agent import offer_agent
from housecall.app.features.announcements import offer_announcements
from housecall.app.features.answers import offer_answers
from housecall.app.features.device_memory import offer_device_memory
from housecall.app.features.history import offer_history
from housecall.app.features.late_orders import offer_late_orders
from housecall.app.features.lists import offer_lists
from housecall.app.features.lookups import offer_lookups
from housecall.app.features.mcp_tools import offer_mcp_tools
from housecall.app.features.monitoring import offer_monitoring
from housecall.app.features.music import offer_music
from housecall.app.features.naming import offer_naming
from housecall.app.features.parts import Parts
from housecall.app.features.schedules import make_schedule_tools, offer_schedules
from housecall.app.features.volume_and_stop import offer_volume_and_stop
from housecall.app.house import House, open_house
from housecall.conversation.assistant import Assistant, Service
from housecall.conversation.by_model.chat import Chat
from housecall.conversation.deciding import Decider
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.execution.deferring import Deferrer
from housecall.conversation.execution.executor import CallExecutor
from housecall.conversation.execution.user_calls import user_tools
from housecall.conversation.shortcuts import LearnedPhrases, Routines
from housecall.functions import user_functions
from housecall.functions.catalog import Catalog, make_catalog
from housecall.guard.guard import Guard
from housecall.languages.language import SpeakersLanguage
from housecall.models.backends import open_model
from housecall.settings.root import Settings
from housecall.store.phrases import PhraseStore
from housecall.understanding.halting import MotionTracker
from housecall.understanding.interpreter import Interpreter, Surroundings
from housecall.understanding.model.caller import ModelCaller

log = logging.getLogger(__name__)

_FEATURES = (
    offer_naming,
    offer_history,
    offer_schedules,
    offer_monitoring,
    offer_lists,
    offer_answers,
    offer_volume_and_stop,
    offer_announcements,
    offer_lookups,
    offer_mcp_tools,
    offer_music,
    offer_late_orders,
    offer_device_memory,
    offer_agent,
)


def catalog_of(settings: Settings) -> Catalog:
    functions = [function for path in settings.python_functions for function in user_functions.from_file(path)]
    for declared in settings.functions:
        try:
            functions.append(user_functions.from_settings(declared))
        except ValueError as error:
            raise settings.fault(f'functions["{declared.name}"]', error) from None
    try:
        catalog = dict(make_catalog(settings.browser.home_page, settings.browser.sites, functions, settings.radio))
    except ValueError as error:
        raise settings.fault("functions", error) from None
    for function in user_functions.from_packages():
        if catalog.setdefault(function.name, function) is not function:
            log.warning("A package's function %s is left out: there is already one of that name", function.name)
    return catalog


@asynccontextmanager
async def open_assistant(
    settings: Settings, catalog: Catalog, house: House, is_daemon: bool = False
) -> AsyncIterator[Assistant]:
    home, language = house.switchboard.home, SpeakersLanguage(settings.language)
    catalog = {**catalog, **user_tools(catalog, house.link, language)}  # features add to it
    operations = make_schedule_tools(settings, language)

    def volume(area: str | None) -> int | None:
        return speaker.volume if (speaker := assistant.announcer.speaker_of(None, area)) else None

    def speaker_rooms() -> tuple[str, ...]:
        return tuple(speaker.room for speaker in assistant.announcer.loudspeakers if speaker.room)

    surroundings = Surroundings(operations, MotionTracker(home, catalog), volume, speaker_rooms=speaker_rooms)
    interpreter = Interpreter(home, catalog, language.code, surroundings)
    try:
        routines = Routines(settings.routines, catalog, language)
    except ValueError as error:
        raise settings.fault("routines", error) from None
    store = PhraseStore(paths.phrases_file(settings.state_folder))
    if store.fault:
        log.warning("%s", store.fault)
    async with AsyncExitStack() as lifetime:
        caller = chat = None
        if settings.model.enabled:
            model = await lifetime.enter_async_context(aclosing(open_model(settings.model)))
            caller = ModelCaller(model, home, catalog, language)
        if settings.chat.enabled:
            model = await lifetime.enter_async_context(aclosing(open_model(settings.chat)))
            one, other = ((each.api, each.url, each.name) for each in (settings.model, settings.chat))
            shared = caller.opening if caller and one == other and settings.chat.api == "ollama" else None
            chat = await lifetime.enter_async_context(aclosing(Chat(model, language, settings.chat, shared)))
        guard = Guard(home, catalog, settings.confirm)
        executor = CallExecutor(
            guard,
            house.switchboard,
            language,
            Deferrer(operations.schedules, operations.wording, guard, home, language),
        )
        decider = Decider(interpreter, settings.rules, routines, LearnedPhrases(store))
        services: dict[str, Service] = {}  # features add to it
        assistant = Assistant(Dialogue(decider, caller, chat, executor), language, house.area, services)
        parts = Parts(settings, house, catalog, services, assistant, surroundings, is_daemon)
        for offer in _FEATURES:
            await lifetime.enter_async_context(offer(parts))
        yield assistant


@asynccontextmanager
async def lone_assistant(settings: Settings) -> AsyncIterator[Assistant]:
    """For a turn outside the daemon: it has its own client id, no will and no status."""
    catalog = catalog_of(settings)
    async with open_house(settings) as house, open_assistant(settings, catalog, house) as assistant:
        await house.switchboard.ready()
        yield assistant
