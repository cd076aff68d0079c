"""The order of the checks. Each part is really used, as the daemon would use it."""

import asyncio
from collections.abc import AsyncIterator, Callable

from housecall.app.assembly import catalog_of
from housecall.cli.doctor import sound
from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.cli.doctor.documents import check_documents
from housecall.cli.doctor.home import HomeCheck
from housecall.cli.doctor.models import check_models
from housecall.cli.doctor.players import check_players
from housecall.cli.doctor.satellites import check_satellites, unless_needless
from housecall.cli.doctor.storage import check_storage
from housecall.cli.doctor.system import check_clock, check_service
from housecall.cli.threads import on_a_thread
from housecall.functions.catalog import Catalog
from housecall.settings.root import Settings


async def run_checks(load_settings: Callable[[], Settings]) -> AsyncIterator[Diagnosis]:
    """Parts that are switched off are left out."""
    loaded: list[tuple[Settings, Catalog]] = []

    def load() -> list[Diagnosis]:
        settings = load_settings()
        loaded.append((settings, catalog_of(settings)))  # which runs the user's own Python
        return []

    if faults := await bounded("settings", HomeCheck.MEND_SETTINGS, on_a_thread(load)):
        yield faults[0]
        return
    [(settings, catalog)] = loaded
    home = HomeCheck(settings, catalog)
    checks = [home.run(), check_models(settings), check_storage(settings), check_clock(settings)]
    checks.append(check_service(settings))
    checks.append(check_documents(settings))
    checks.append(check_players(settings))
    checks.append(check_satellites(settings))
    if settings.audio:
        checks += [sound.check_microphone(settings), sound.check_speaker(settings)]
    sound_hangs = False
    # These mostly wait, so they run side by side, and several that hang take no longer than one.
    for task in list(map(asyncio.create_task, checks)):
        for finding in await task:
            sound_hangs |= finding.fix == sound.RESTART_SOUND
            yield unless_needless(finding, settings)
    if settings.audio or settings.satellites:
        async for finding in sound.check_speech(settings, home.home, sound_hangs):
            yield finding
