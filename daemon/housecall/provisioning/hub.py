"""Files of a Hugging Face repository, from the hub, a mirror of it or a folder.

huggingface_hub lists them. It does not fetch them, since it neither resumes in a later run nor checks what arrived.
"""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from os.path import commonpath
from pathlib import Path, PurePosixPath

from housecall.errors import HousecallError
from housecall.paths import cache_folder
from housecall.provisioning.download import PATIENCE_SECONDS, download, host_of, is_address
from housecall.settings.downloads import DownloadSettings

_HUB = "https://huggingface.co"
_ADVICE = "Check the network, or name a mirror or a folder in HF_ENDPOINT or in `huggingface` under [downloads]."
_GATED_ADVICE = "The repository is gated: accept its terms on huggingface.co, set HF_TOKEN, and use no mirror."


@dataclass(frozen=True, slots=True)
class _File:
    path: str
    size: int
    sha256: str | None  # the hub knows it for large files


def fetch_repository(repo: str, patterns: Sequence[str], downloads: DownloadSettings) -> Path:
    """A folder with the files that match any of the shell patterns. Read it, but change nothing there."""
    if not _stays_inside(repo):
        raise HousecallError(f"{repo} is not the name of a Hugging Face repository, which is OWNER/NAME.")
    hub = downloads.huggingface
    if not is_address(hub):
        return _local_copy(Path(hub) / repo, patterns)
    revision, files, is_gated = _list(hub, repo, patterns)
    if not files:
        raise HousecallError(f"{repo} on {host_of(hub)} has no file like {', '.join(patterns)}.")
    folder = _folder(repo) / revision
    for file in files:
        if not (folder / file.path).exists():
            _fetch(hub, repo, revision, file, folder / file.path, _GATED_ADVICE if is_gated else _ADVICE)
    return folder


def discard_repository(repo: str) -> None:
    """Frees the space of what was fetched. A folder of the user's is never touched."""
    shutil.rmtree(_folder(repo), ignore_errors=True)


def _folder(repo: str) -> Path:
    return cache_folder() / "downloads" / repo.replace("/", "--")


def _stays_inside(name: str) -> bool:
    path = PurePosixPath(name)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


def _matches(path: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(path, pattern) for pattern in patterns)


def _local_copy(folder: Path, patterns: Sequence[str]) -> Path:
    if not any(_matches(path.relative_to(folder).as_posix(), patterns) for path in folder.rglob("*")):
        raise HousecallError(f"{folder} has no file like {', '.join(patterns)}. Copy the repository's files there.")
    return folder


def _list(hub: str, repo: str, patterns: Sequence[str]) -> tuple[str, list[_File], bool]:
    from huggingface_hub import HfApi
    from huggingface_hub.errors import RepositoryNotFoundError
    from huggingface_hub.hf_api import RepoFile

    api = HfApi(endpoint=hub, token=_may_have_token(hub))
    branch = commonpath([PurePosixPath(pattern).parent for pattern in patterns])  # Piper's voices are thousands
    try:
        info = api.model_info(repo, timeout=PATIENCE_SECONDS)
        revision = info.sha or "main"
        entries = list(api.list_repo_tree(repo, None if "*" in branch else branch, recursive=True, revision=revision))
    except RepositoryNotFoundError as error:
        raise HousecallError(f"{host_of(hub)} has no public repository {repo}. Check the name.") from error
    except Exception as error:  # each release of the library raises another HTTP client's errors
        response = getattr(error, "response", None)
        cause = f"it answered {response.status_code}" if response is not None else str(error) or type(error).__name__
        raise HousecallError(f"{repo} could not be fetched from {host_of(hub)}: {cause}. {_ADVICE}") from error
    files = [
        _File(entry.path, entry.size, entry.lfs.sha256 if entry.lfs else None)
        for entry in entries
        if isinstance(entry, RepoFile) and _matches(entry.path, patterns)
    ]
    if not all(map(_stays_inside, [revision, *(file.path for file in files)])):
        raise HousecallError(f"{host_of(hub)} lists files outside of {repo}. Use another mirror.")
    return revision, files, bool(info.gated)  # anyone may list a gated one


def _may_have_token(hub: str) -> bool | None:
    """The user's login goes to the hub itself, and never to a mirror."""
    return None if hub == _HUB else False


def _fetch(hub: str, repo: str, revision: str, file: _File, target: Path, advice: str) -> None:
    from huggingface_hub import constants, get_token, hf_hub_url, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(repo, file.path, revision=revision), str):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            return target.hardlink_to(Path(cached).resolve())
        except OSError:
            pass  # that cache is on another disk
    url = hf_hub_url(repo, file.path, revision=revision, endpoint=hub)
    token = None if _may_have_token(hub) is False or constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    patience = max(PATIENCE_SECONDS, constants.HF_HUB_DOWNLOAD_TIMEOUT)
    try:
        download(url, target, sha256=file.sha256, headers=headers, patience=patience)
    except HousecallError as error:
        raise HousecallError(f"{error} {advice}") from error
    if target.stat().st_size != file.size:
        target.unlink()
        raise HousecallError(f"{file.path} arrived damaged from {host_of(hub)}: its size is wrong. {_ADVICE}")
    return None
