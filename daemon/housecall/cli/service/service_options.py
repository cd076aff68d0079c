"""What a service needs in order to run as `housecall run` would in this shell."""

import os
import shutil
import sys
from pathlib import Path
from urllib.parse import urlsplit

from housecall import paths
from housecall.cli.options import Options
from housecall.settings.layers import PREFIX
from housecall.settings.root import Settings

_CARRIED = (
    *("PATH", "OLLAMA_HOST", "HF_ENDPOINT", "HF_HOME", "HF_HUB_CACHE", "OPENWEATHER_API_KEY"),
    *("XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"),  # the others belong to one login
)
_THIS_MACHINE = ("127.0.0.1", "localhost", "0.0.0.0", "::1", "::")


def daemon_command(options: Options, settings: Settings) -> list[str]:
    given = dict(options.given)
    if given["config"]:
        given["config"] = given["config"].absolute()
    if given["model"]:
        given["model"] = settings.model.name  # a path has become absolute
    if given["broker"] and settings.broker:
        given["broker"] = settings.broker.address  # without its login: anyone can read a command line
    command = [sys.executable, "-P", "-m", "housecall", "run"]  # -P keeps the home folder from being imported
    for name, value in given.items():
        if value is not None and value is not False:
            command += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return command


def daemon_variables(options: Options, settings: Settings) -> dict[str, str]:
    named = {*_CARRIED, settings.model.key_variable, settings.chat.key_variable}
    named |= {satellite.key_variable for satellite in settings.satellites}
    for server in settings.mcp_servers:
        named |= {server.key_variable, *server.secrets}
    variables = {name: value for name, value in os.environ.items() if name in named or name.startswith(PREFIX)}
    if "@" in (options.given["broker"] or "") and (broker := settings.broker):
        variables[f"{PREFIX}BROKER__USERNAME"] = broker.username or ""
        variables[f"{PREFIX}BROKER__PASSWORD"] = broker.password.get_secret_value() if broker.password else ""
    return {name: value for name, value in variables.items() if value}


def local_ollama(settings: Settings) -> str | None:
    """Its address. None if no model is on, or the server is of another kind or on another machine."""
    for table in (settings.model, settings.chat):
        address = table.url or os.environ.get("OLLAMA_HOST", "").strip() or "127.0.0.1:11434"
        try:
            url = urlsplit(address if "://" in address else f"//{address}")
        except ValueError:
            continue
        is_here = (url.hostname or "localhost") in _THIS_MACHINE and url.scheme in ("", "http")
        if table.enabled and table.api == "ollama" and is_here:
            return address
    return None


def ollama_program() -> Path | None:
    """The one that scripts/start runs."""
    found = shutil.which("ollama") or shutil.which("ollama", path=paths.cache_folder() / "ollama" / "bin")
    return Path(found).absolute() if found else None


def ollama_variables(address: str) -> dict[str, str]:
    own = {name: value for name, value in os.environ.items() if name.startswith(("OLLAMA_", "LLAMA_ARG_"))}
    return {"LLAMA_ARG_CACHE_RAM": "512"} | own | {"OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
