"""The demo home with a real assistant and real speech models, and no sound card."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.settings.root import Settings
from tests.support.processes import eventually
from tests.support.speech import whisper_model

OFF = {"enabled": False}


@asynccontextmanager
async def house_with(*satellites, **more):
    speech = {"engine": "whisper", "folder": whisper_model()}
    given = {"demo": True, "audio": False, "model": OFF, "chat": OFF, "speech": speech, "satellites": satellites}
    settings = Settings.model_validate(given | more)
    async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house, True) as assistant:
        assistant.online.set()
        assistant.watchers.append((turns := []).append)
        voice = VoiceFrontend(settings, assistant)
        assert await voice.start() is None

        async def idle_after(count):
            await eventually(lambda: len(turns) >= count and assistant.activity.now == "idle")
            assert len(turns) == count, [turn.request.text for turn in turns]

        running = asyncio.create_task(voice.run())
        try:
            yield SimpleNamespace(assistant=assistant, voice=voice, turns=turns, idle_after=idle_after)
        finally:
            running.cancel()
            await asyncio.wait([running])
            assert running.cancelled(), running.exception()


def done(turn):
    return turn.request.area, [call.name for call in turn.calls]
