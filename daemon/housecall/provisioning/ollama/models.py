"""Gets a language model into Ollama, through its API alone, so that Ollama may be on another machine."""

import re
from collections.abc import Iterable
from pathlib import Path

import ollama
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TaskID, TextColumn, TimeRemainingColumn

from housecall.errors import HousecallError
from housecall.models.ollama_client import connect, faults_explained, served_name, version_of
from housecall.models.server import ModelFault
from housecall.provisioning.hub import discard_repository, fetch_repository
from housecall.provisioning.ollama.templates import CHATML_STOPS, template_for
from housecall.provisioning.ollama.weights import FILES, TENSORS, Checkpoint, read_weights
from housecall.settings.downloads import OLLAMA_VERSION, DownloadSettings
from housecall.settings.models import LanguageModelSettings

_FIRST_WITHOUT_CONVERSION = (0, 34, 1)  # it no longer makes GGUF of safetensors, nor quantises GGUF


def provide(settings: LanguageModelSettings, downloads: DownloadSettings, console: Console) -> None:
    """Does nothing if Ollama has the model, and its files have not changed since. Raises `HousecallError`."""
    name = served_name(settings)
    try:
        with faults_explained(settings), connect(ollama.Client, settings) as client:
            if _is_there(client, name, settings.path):
                return
            if settings.path:
                weights, converts = read_weights(settings.path), _converts(settings)
                if settings.path.is_dir() and not converts:
                    raise _cannot_convert(settings.path.name)
                _import(client, name, weights, converts, console)
            elif re.fullmatch(r"[\w-]+/[\w.-]+", name):
                _import_or_pull(client, name, downloads, _converts(settings), console)
            else:
                _pull(client, name, console)
    except ModelFault as fault:
        raise HousecallError(str(fault)) from None


def _is_there(client: ollama.Client, name: str, source: Path | None) -> bool:
    spellings = (name.lower(), f"{name.lower()}:latest")
    known = next((model for model in client.list().models if (model.model or "").lower() in spellings), None)
    if known is None or known.modified_at is None or source is None or not source.exists():
        return known is not None
    imported = known.modified_at.timestamp()
    return all(file.stat().st_ctime <= imported for file in read_weights(source).files)


def _converts(settings: LanguageModelSettings) -> bool:
    """A server that does not tell its version is given the benefit of the doubt."""
    found = re.match(r"(\d+)\.(\d+)\.(\d+)", version_of(settings))
    return not found or tuple(map(int, found.groups())) < _FIRST_WITHOUT_CONVERSION


def _cannot_convert(name: str) -> HousecallError:
    return HousecallError(
        f"This Ollama cannot convert safetensors such as {name}: versions from 0.34.1 on no longer do. Give --model "
        "a repository with GGUF in its name, a GGUF file (llama.cpp's convert_hf_to_gguf.py makes one) or a model "
        f"from Ollama's library. Or use Ollama {OLLAMA_VERSION}."
    )


def _import_or_pull(
    client: ollama.Client, name: str, downloads: DownloadSettings, converts: bool, console: Console
) -> None:
    """`owner/name` is how both Hugging Face and Ollama's registry name a model."""
    try:
        source = _download(name, downloads, converts)
    except HousecallError as not_on_the_hub:
        try:
            _pull(client, name, console)
        except HousecallError as not_in_the_registry:
            raise HousecallError(f"{not_on_the_hub}\n{not_in_the_registry}") from None
    else:
        _import(client, name, read_weights(source), converts, console)
        discard_repository(name)


def _download(repository: str, downloads: DownloadSettings, converts: bool) -> Path:
    if "gguf" not in repository.lower():  # by custom, a repository of GGUF files says so in its name
        if not converts:
            raise _cannot_convert(repository)
        return fetch_repository(repository, [*FILES, TENSORS], downloads)
    try:
        pattern = "*[qQ]4_[kK]_[mM].gguf"
        folder = fetch_repository(repository, [pattern], downloads)
    except HousecallError:
        pattern = "*[qQ]8_0.gguf"
        folder = fetch_repository(repository, [pattern], downloads)
    return min(folder.rglob(pattern))


def _pull(client: ollama.Client, name: str, console: Console) -> None:
    try:
        _follow(client.pull(name, stream=True), name, console)
    except ollama.ResponseError as error:
        raise HousecallError(
            f"Ollama could not pull {name}: {error.error}. Check the name and the network, "
            "or give --model a Hugging Face repository, a folder or a GGUF file."
        ) from None


def _import(client: ollama.Client, name: str, weights: Checkpoint, converts: bool, console: Console) -> None:
    template = template_for(weights.chat_template, weights.width)
    try:
        with console.status("Sending the model's files to Ollama"):
            digests = {_upload_name(file, weights): client.create_blob(file) for file in weights.files}
        parameters = {"stop": CHATML_STOPS} if template else None
        quantisation = weights.quantisation if converts else None
        steps = client.create(name, quantisation, files=digests, template=template, parameters=parameters, stream=True)
        _follow(steps, name, console)
    except ollama.ResponseError as error:
        if "unsupported architecture" not in str(error.error):
            raise HousecallError(f"Ollama could not import {name}: {error.error}") from None
        raise HousecallError(
            f"Ollama cannot convert a model of the architecture {weights.architecture}. Make a GGUF file of it with "
            "llama.cpp's convert_hf_to_gguf.py and give --model that file, or choose a model from Ollama's library."
        ) from None


def _upload_name(file: Path, weights: Checkpoint) -> str:
    return "model.gguf" if len(weights.files) == 1 else file.name


def _follow(steps: Iterable[ollama.ProgressResponse], name: str, console: Console) -> None:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn(), TimeRemainingColumn()
    bars: dict[str, TaskID] = {}
    status = None
    with Progress(*columns, console=console) as progress:
        waiting = progress.add_task(name, total=None)
        for step in steps:
            status = step.status or ""
            if step.total:
                if status not in bars:
                    bars[status] = progress.add_task(status, total=step.total)
                progress.update(bars[status], completed=step.completed or 0)
            else:
                progress.update(waiting, description=f"{name}: {status[:40]}")
        progress.remove_task(waiting)
    if status != "success":
        raise HousecallError(f"Ollama stopped before it had {name}. See its log, and run housecall setup again.")
