"""The process that owns pyttsx3. It reads lines of JSON, its options and then texts, and answers each with a WAV."""

import json
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_WORDS_A_MINUTE = 170

Answer = tuple[dict[str, str], bytes]


def _answers(requests: Iterator[Any]) -> Iterator[Answer]:
    import pyttsx3

    options = next(requests)
    engine = pyttsx3.init()
    finished = threading.Event()
    engine.connect("finished-utterance", lambda **_: finished.set())
    yield _choose_voice(engine, **options), b""
    for text in requests:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "speech.wav"
            finished.clear()
            engine.save_to_file(text, str(file))
            engine.runAndWait()
            finished.wait()  # runAndWait can return before the file is written
            sound = file.read_bytes()
        yield {}, sound


def _choose_voice(engine: Any, voice: str | None, language: str, preferred: list[str], speed: float) -> dict[str, str]:
    """pyttsx3 takes an unknown voice without a word, so only listed ones are set."""
    voices = engine.getProperty("voices")
    known = {
        str(name).casefold(): one.id for one in voices for name in (*one.languages, one.id.split("/")[-1], one.name)
    } | {one.id.casefold(): one.id for one in voices}
    wanted = [voice.casefold()] if voice else []
    choices = [
        *wanted,
        *preferred,
        *(name for name in known if name[:3] in (f"{language}-", f"{language}_")),
    ]
    if chosen := next((name for name in choices if name in known), None):
        engine.setProperty("voice", known[chosen])
    engine.setProperty("rate", round(_WORDS_A_MINUTE * speed))
    if wanted and chosen != wanted[0]:
        return {"warning": f'pyttsx3 has no voice "{voice}", so the default is used. `espeak-ng --voices` lists them.'}
    return {}


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it ends when the daemon closes its input
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever pyttsx3 prints stays out of the pipe

    def send(header: dict[str, str], sound: bytes) -> None:
        pipe.write(json.dumps({**header, "bytes": len(sound)}).encode() + b"\n" + sound)
        pipe.flush()

    try:
        for answer in _answers(map(json.loads, sys.stdin)):
            send(*answer)
    except Exception as error:
        send({"error": str(error)}, b"")


if __name__ == "__main__":
    main()
