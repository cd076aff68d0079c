"""The assistant that the settings come to."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager

from housecall import paths
from housecall.app.house import House, open_house
from housecall.conversation.assistant import Assistant
from housecall.conversation.chat import Chat
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.performer import Performer
from housecall.conversation.shortcuts import LearnedPhrases, Routines
from housecall.functions import own
from housecall.functions.catalog import Catalog, make_catalog
from housecall.guard.guard import Guard
from housecall.languages.language import load_language
from housecall.models.ollama_server import OllamaModel
from housecall.settings.root import Settings
from housecall.store.phrases import PhraseStore
from housecall.understanding.model.caller import ModelCaller
from housecall.understanding.rules import Rules

log = logging.getLogger(__name__)


def catalog_of(settings: Settings) -> Catalog:
    functions = [function for path in settings.python_functions for function in own.from_file(path)]
    for declared in settings.functions:
        try:
            functions.append(own.from_settings(declared))
        except ValueError as error:
            raise settings.fault(f'functions["{declared.name}"]', error) from None
    try:
        return make_catalog(settings.browser.home_page, settings.browser.sites, functions)
    except ValueError as error:
        raise settings.fault("functions", error) from None


@asynccontextmanager
async def open_assistant(settings: Settings, catalog: Catalog, house: House) -> AsyncIterator[Assistant]:
    home, language = house.switchboard.home, load_language(settings.language)
    rules = Rules(home, catalog, language)
    try:
        routines = Routines(settings.routines, rules, catalog, language)
    except ValueError as error:
        raise settings.fault("routines", error) from None
    store = PhraseStore(paths.phrases_file(settings.name))
    if store.fault:
        log.warning("%s", store.fault)
    async with AsyncExitStack() as models:
        caller = chat = None
        if settings.model.enabled:
            model = await models.enter_async_context(aclosing(OllamaModel(settings.model)))
            caller = ModelCaller(model, home, catalog, language)
        if settings.chat.enabled:
            chat = Chat(await models.enter_async_context(aclosing(OllamaModel(settings.chat))), language, settings.chat)
        performer = Performer(Guard(home, catalog, settings.confirm), house.switchboard, language)
        dialogue = Dialogue(rules, settings.rules, routines, LearnedPhrases(store, rules), caller, chat, performer)
        yield Assistant(dialogue, language, house.area)


@asynccontextmanager
async def lone_assistant(settings: Settings) -> AsyncIterator[Assistant]:
    """For a turn outside the daemon: it has its own client id, no will and no status."""
    catalog = catalog_of(settings)
    async with open_house(settings) as house, open_assistant(settings, catalog, house) as assistant:
        await house.switchboard.ready()
        yield assistant
