"""The documents folder."""

from contextlib import aclosing

from housecall import paths
from housecall.cli.doctor.diagnosis import SECONDS_TO_LOAD, Diagnosis, verdict
from housecall.languages.language import load_language
from housecall.lookups.documents.folder import explained
from housecall.lookups.documents.library import DocumentLibrary
from housecall.settings.root import Settings


async def check_documents(settings: Settings) -> list[Diagnosis]:
    """It shares the daemon's index, so only new and changed files are read."""
    if settings.documents.folder is None:
        return []
    async with aclosing(DocumentLibrary(settings.documents.folder, paths.cache_folder(), settings.language)) as library:
        is_done = await library.refresh(SECONDS_TO_LOAD)
    if library.fault:
        return [Diagnosis("documents", False, library.fault[1], "Mend that, or `folder` under [documents].")]
    say = load_language("en").say
    faults = [f"{library.path / one.name}: {say(explained(one.fault))}." for one in library.outlines if one.fault]
    read = f"{len(library.outlines)} read from {library.path}" + ("" if is_done else ", and more are still to be read")
    return [verdict("documents", faults, "Mend each file, or move it out of the folder.", read)]
