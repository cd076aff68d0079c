"""Names that Vosk can never write, since it knows only the words of its model."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from housecall.cli.doctor.diagnosis import Diagnosis, verdict
from housecall.languages.text import is_han, spelled, tokens
from housecall_devices.home import Home
from housecall_devices.naming import has_serial_number

_Has = Callable[[str], bool]
_SHORTEST_PART, _LONGEST_ACRONYM = 3, 4
_FIX = 'Add an alias of everyday words, on the page or under [[overrides]], or set engine = "whisper" under [speech].'


def words_of_vosk(folder: Path) -> _Has:
    import vosk

    model = vosk.Model(str(folder))
    return lambda word: model.vosk_model_find_word(word) >= 0


def check_vocabulary(home: Home, has: _Has) -> Diagnosis:
    """One name that can be heard is enough for a device. A serial number is not meant to be said."""
    called: list[tuple[str, ...]] = [(room,) for room in home.rooms]
    called += [(device.name, *device.aliases) for device in home.devices if not has_serial_number(device.name)]
    lacking = {names[0]: [list(_lacking(name, has)) for name in names] for names in called}
    faults = [f'"{name}": it has no "{", ".join(words[0])}".' for name, words in lacking.items() if all(words)]
    return verdict("vocabulary", faults, _FIX, "Vosk has the words for each room and device")


def _lacking(name: str, has: _Has) -> Iterator[str]:
    for word in re.findall(r"[\u3400-\u9fff]+|[^\W\d_\u3400-\u9fff]+(?:['’]s)?", name):  # numbers are spelt out
        said = spelled(tokens(re.sub(r"['’]s$", "", word)))
        is_in_letters = is_han(said) or (word.isupper() and len(word) <= _LONGEST_ACRONYM)
        if not (has(word.lower()) or has(said) or _is_made_of_words(said, has, 1 if is_in_letters else _SHORTEST_PART)):
            yield word


def _is_made_of_words(text: str, has: _Has, shortest: int) -> bool:
    """The rules take "night stand" for "Nightstand"."""
    ends = [0]
    for end in range(shortest, len(text) + 1):
        if any(end - start >= shortest and has(text[start:end]) for start in ends):
            ends.append(end)
    return ends[-1] == len(text)
