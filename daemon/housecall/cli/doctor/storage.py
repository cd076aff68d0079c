"""Whether what is stored can be read, and more can be written. Nothing is changed."""

from collections.abc import Iterator

from housecall import paths
from housecall.app.daemon.health import storage_fault
from housecall.app.daemon.stored_files import StoredFiles, fault_of
from housecall.cli.doctor.diagnosis import Diagnosis, bounded, verdict
from housecall.cli.threads import on_a_thread
from housecall.settings.root import Settings
from housecall.store.automations import AutomationStore
from housecall.store.history import HistoryStore
from housecall.store.schedules import ScheduleStore

_FREE_THE_DISK = "Free some space, and see that the folder is yours and can be written to."
_MOVE_AWAY = "If a later release wrote it, upgrade. Otherwise move that file away, and restart the daemon."


async def check_storage(settings: Settings) -> list[Diagnosis]:
    return await bounded("stored data", _FREE_THE_DISK, on_a_thread(lambda: [_look(settings)]))


def _look(settings: Settings) -> Diagnosis:
    folder = settings.state_folder
    if fault := storage_fault(folder):
        return Diagnosis("stored data", False, fault, _FREE_THE_DISK)
    return verdict("stored data", list(filter(None, _faults(settings))), _MOVE_AWAY, f"in {folder}")


def _faults(settings: Settings) -> Iterator[str | None]:
    yield from StoredFiles(settings.state_folder).faults()
    yield fault_of(ScheduleStore(paths.schedules_file(settings.name)).load)
    yield fault_of(AutomationStore(paths.automations_file(settings.state_folder)).load)
    if settings.history.seconds:
        yield fault_of(lambda: HistoryStore(paths.history_file(settings.name)).rows(1))
