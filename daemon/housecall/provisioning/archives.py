"""Archives and folders, put in their place whole or not at all."""

import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from housecall.errors import HousecallError
from housecall.paths import cache_folder
from housecall.provisioning.download import download, is_address


@contextmanager
def archive_from(source: str, name: str) -> Iterator[Path]:
    """The archive `name` from a mirror or folder, or the one that `source` is. A downloaded one is not kept."""
    if not is_address(source):
        path = Path(source) if Path(source).is_file() else Path(source) / name
        if not path.is_file():
            raise HousecallError(f"There is no file {path}.")
        yield path
        return
    path = cache_folder() / "downloads" / name
    if not path.exists():
        download(source if source.endswith(path.suffix) else f"{source}/{name}", path)
    try:
        yield path
    except HousecallError:
        path.unlink()  # or the damage would be met again for ever
        raise
    path.unlink()


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """An empty folder on the same disk, so that what is built in it can be moved to `target` in one step."""
    folder = target.with_name(f".{target.name}.unfinished")
    shutil.rmtree(folder, ignore_errors=True)  # left by a run that was killed
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def put_in_place(built: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    built.rename(target)


def unzip(archive: Path, folder: Path) -> None:
    """zipfile makes no links, keeps every member inside `folder`, and checks each against its checksum."""
    try:
        with zipfile.ZipFile(archive) as members:
            size = sum(member.file_size for member in members.infolist())
            if size > shutil.disk_usage(folder).free:
                raise HousecallError(f"There is no room for the {size / 1e6:.0f} MB in {archive.name}.")
            members.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise HousecallError(f"{archive.name} is damaged, or not a plain zip file: {error}.") from error
