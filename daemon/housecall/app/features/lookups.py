"""Weather, web search and documents, where the settings turn them on."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

from housecall import paths
from housecall.app.features.parts import Parts


@asynccontextmanager
async def offer_lookups(parts: Parts) -> AsyncIterator[None]:
    settings = parts.settings
    async with AsyncExitStack() as lifetime:
        if settings.weather.service:
            await _offer_weather(parts, lifetime)
        elif hub := parts.house.hub:
            from housecall.lookups.weather.hub import GetWeatherAtHome

            parts.offer(GetWeatherAtHome(hub, settings.weather, settings.place, parts.assistant.language))
        if settings.search.url:
            from housecall.lookups.web import SearchWeb

            web = SearchWeb(settings.search.url, settings.search.timeout, settings.language, _most_excerpts(parts))
            parts.offer(web)
            await lifetime.enter_async_context(aclosing(web.service))
        if folder := settings.documents.folder:
            await _offer_documents(parts, folder, lifetime)
        yield


async def _offer_weather(parts: Parts, lifetime: AsyncExitStack) -> None:
    from housecall.lookups.weather.open_meteo import OpenMeteo
    from housecall.lookups.weather.open_weather import OpenWeather
    from housecall.lookups.weather.tool import GetWeather

    weather = parts.settings.weather
    provider = OpenMeteo(weather) if weather.service == "open-meteo" else OpenWeather(weather)
    await lifetime.enter_async_context(aclosing(provider.service))
    parts.offer(GetWeather(provider, weather, parts.settings.place, parts.assistant.language))


async def _offer_documents(parts: Parts, folder: Path, lifetime: AsyncExitStack) -> None:
    from housecall.lookups.documents.library import DocumentLibrary
    from housecall.lookups.documents.tool import SearchDocuments

    library = DocumentLibrary(folder, paths.cache_folder(), parts.settings.language)
    await lifetime.enter_async_context(aclosing(library))
    parts.offer(SearchDocuments(library, parts.assistant.language, _most_excerpts(parts)))
    if parts.is_daemon:
        lifetime.callback(asyncio.create_task(library.watch()).cancel)
    else:  # nothing would go on reading after the one turn
        await library.refresh(None)


def _most_excerpts(parts: Parts) -> int:
    """With no model to weigh several, only the one that is read out may be named as the source."""
    return 3 if parts.assistant.dialogue.chat else 1
