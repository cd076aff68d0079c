"""Which of sherpa-onnx's kinds of model a folder holds. Told the wrong one, the library ends the process."""

import re
from dataclasses import dataclass
from pathlib import Path

from housecall.errors import HousecallError

TOKENS = "tokens.txt"
_LINE = re.compile(r"\S*\s+\d+")
_MOONSHINE_TOKENS = 32000  # at least


@dataclass(frozen=True, slots=True)
class Loading:
    method: str  # of sherpa_onnx.OfflineRecognizer
    options: dict[str, str | bool]


def loading_of(folder: Path, language: str | None) -> Loading:
    """`language` is None to let a model that knows several choose. Raises `HousecallError`."""
    tokens = _tokens_in(folder)
    is_nemo = tokens[-1] == "<blk>"  # Zipformer's blank comes first

    def files(**patterns: str) -> dict[str, str | bool] | None:
        """The smallest of each, which is the quantised one."""
        found = {
            key: sorted(folder.glob(pattern), key=lambda file: file.stat().st_size) for key, pattern in patterns.items()
        }
        if any("chunk" in file.name for listed in found.values() for file in listed) or "-streaming-" in folder.name:
            raise HousecallError(f"{folder} holds a streaming model. Choose one that is not, under [speech].")
        if not all(found.values()):
            return None
        return {"tokens": str(folder / TOKENS), **{key: str(listed[0]) for key, listed in found.items()}}

    def moonshine(method: str, options: dict[str, str | bool]) -> Loading:
        if len(tokens) < _MOONSHINE_TOKENS:  # the library would leave out the words that are missing
            raise _damaged(folder)
        return Loading(method, options)

    if options := files(encoder="encoder_model*", decoder="decoder_model_merged*"):
        return moonshine("from_moonshine_v2", options)
    if options := files(
        preprocessor="preprocess*.onnx",
        encoder="encode.*onnx",
        uncached_decoder="uncached_decode*.onnx",
        cached_decoder="cached_decode*.onnx",
    ):
        return moonshine("from_moonshine", options)
    has_a_blank = "<blk>" in (tokens[0], tokens[-1])
    if (options := files(encoder="encoder*.onnx", decoder="decoder*.onnx", joiner="joiner*.onnx")) and has_a_blank:
        return Loading("from_transducer", options | {"model_type": "nemo_transducer" if is_nemo else "transducer"})
    if (options := files(model="model*.onnx")) and "<|zh|>" in tokens:
        return Loading("from_sense_voice", options | {"language": language or "auto", "use_itn": True})
    if options and has_a_blank:
        return Loading("from_nemo_ctc" if is_nemo else "from_zipformer_ctc", options)
    raise HousecallError(f"{folder} holds no whole Parakeet, SenseVoice, Zipformer or Moonshine model for sherpa-onnx.")


def _tokens_in(folder: Path) -> list[str]:
    try:
        lines = [line for line in (folder / TOKENS).read_text(encoding="utf-8").split("\n") if line.strip()]
    except (OSError, UnicodeDecodeError):
        lines = []
    if not lines or not all(_LINE.fullmatch(line.rstrip()) for line in lines):
        raise _damaged(folder)
    return [line.split()[0] for line in lines]


def _damaged(folder: Path) -> HousecallError:
    return HousecallError(f"{folder / TOKENS} is missing or damaged. Delete the model, and run `housecall setup`.")
