"""Whether the small files in the state folder can be read. Schedules and history tell of their own."""

from collections.abc import Callable
from pathlib import Path

from housecall import paths
from housecall.errors import HousecallError
from housecall.store.changes import ChangeStore
from housecall.store.devices import DeviceStore
from housecall.store.ducking import DuckingStore
from housecall.store.lists import ListStore
from housecall.store.names import NameStore
from housecall.store.page_token import stored_token
from housecall.store.phrases import PhraseStore
from housecall.store.quiet_rooms import QuietRoomStore
from housecall.store.satellite_keys import KeyStore
from housecall.store.volume import VolumeStore


class StoredFiles:
    def __init__(self, folder: Path) -> None:
        self._checks: dict[Path, Callable[[Path], str | None]] = {
            paths.changes_file(folder): lambda path: fault_of(ChangeStore(path).load),
            paths.devices_file(folder): lambda path: DeviceStore(path).fault,
            paths.ducking_file(folder): lambda path: DuckingStore(path).fault,
            paths.lists_file(folder): lambda path: fault_of(ListStore(path).load),
            paths.names_file(folder): lambda path: fault_of(NameStore(path).load),
            paths.page_token_file(folder): lambda path: fault_of(lambda: stored_token(path)),
            paths.phrases_file(folder): lambda path: PhraseStore(path).fault,
            paths.quiet_rooms_file(folder): lambda path: QuietRoomStore(path).fault,
            paths.satellite_keys_file(folder): lambda path: fault_of(KeyStore(path).load),
            paths.volume_file(folder): lambda path: VolumeStore(path).fault,
        }
        self._found: dict[Path, tuple[object, str | None]] = {}

    def faults(self) -> list[str]:
        """Cheap: a file is read again only once it has changed."""
        return [fault for path in self._checks if (fault := self._fault(path))]

    def _fault(self, path: Path) -> str | None:
        try:
            facts = path.stat()
        except OSError:  # there is none yet, or the fault is the folder's
            return None
        edition = facts.st_ino, facts.st_size, facts.st_ctime_ns
        if path not in self._found or self._found[path][0] != edition:
            self._found[path] = edition, self._checks[path](path)
        return self._found[path][1]


def fault_of(read: Callable[[], object]) -> str | None:
    try:
        read()
    except HousecallError as error:
        return str(error)
    return None
