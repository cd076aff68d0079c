"""Ollama itself, installed for one user and without root. The scripts run this module with the folder to fill."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from housecall.errors import HousecallError
from housecall.provisioning.archives import archive_from, put_in_place, scratch_beside
from housecall.settings.downloads import OLLAMA_VERSION, DownloadSettings

if sys.version_info >= (3, 14):
    import tarfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, tarfile

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
_NVIDIA_LIBRARIES = ("lib/ollama/cuda", "lib/ollama/mlx")  # most of the release, and of no use without that driver


def install_ollama(folder: Path, downloads: DownloadSettings) -> None:
    """Leaves the program at `folder/bin/ollama`."""
    conda = shutil.which("micromamba") or shutil.which("conda")
    if conda and downloads.ollama == DownloadSettings().ollama and _from_conda_forge(conda, folder):
        return
    architecture = _ARCHITECTURES.get(platform.machine())
    if sys.platform != "linux" or architecture is None:
        raise HousecallError("Ollama is fetched only for 64-bit Linux. Install it from https://ollama.com/download.")
    try:
        with archive_from(downloads.ollama, f"ollama-linux-{architecture}.tar.zst") as archive:
            _unpack(archive, folder)
    except HousecallError as error:
        raise HousecallError(f"{error} Name a mirror or a local copy in `ollama` under [downloads].") from error


def _from_conda_forge(conda: str, folder: Path) -> bool:
    """Its CPU build is a fiftieth of the size of the makers' release."""
    shutil.rmtree(folder, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    command = [conda, "create", "--yes", "--prefix", str(folder), *channel, f"ollama={OLLAMA_VERSION}=cpu*"]
    if subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode == 0:
        return True
    shutil.rmtree(folder, ignore_errors=True)
    return False


def _unpack(archive: Path, folder: Path) -> None:
    unwanted = () if shutil.which("nvidia-smi") else _NVIDIA_LIBRARIES

    def choose(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo | None:
        return None if os.path.normpath(member.name).startswith(unwanted) else tarfile.data_filter(member, destination)

    with scratch_beside(folder) as built:
        try:
            with tarfile.open(archive) as members:
                members.extractall(built, members, filter=choose)
        except (tarfile.TarError, ZstdError, EOFError) as error:
            raise HousecallError(f"{archive.name} is damaged, or reaches outside of its folder.") from error
        if not os.access(built / "bin" / "ollama", os.X_OK):
            raise HousecallError(f"{archive.name} is not a release of Ollama: it has no bin/ollama.")
        put_in_place(built, folder)


if __name__ == "__main__":
    destination, *source = sys.argv[1:]
    try:
        install_ollama(Path(destination), DownloadSettings(ollama=source[0]) if source else DownloadSettings())
    except (HousecallError, OSError) as failure:
        sys.exit(str(failure))
