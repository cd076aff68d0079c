"""What to offer for a sentence that was missed: the words that may be a name, and what may have been meant."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from rapidfuzz import fuzz

from housecall.calls.call import Call
from housecall.calls.evidence import Evidence
from housecall.conversation.dialogue import Dialogue
from housecall.conversation.replies.reports import deeds
from housecall.functions.device_function import DeviceFunction
from housecall.functions.own import OwnFunction
from housecall.guard.guard import Cleared
from housecall.languages.language import Language
from housecall.languages.lexicon import Lexicon, grammar
from housecall.languages.numbers import Numbers
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.words.parts import Part, text_of
from housecall.understanding.rules.words.tagging import Tagger
from housecall_devices.device import Device, Kind
from housecall_devices.home import Home

_HOW_OFTEN_NAMED = {Kind.LIGHT: 14, Kind.SWITCH: 12, Kind.FAN: 8, Kind.COVER: 8, Kind.CLIMATE: 8, Kind.SCENE: 6}
_IN_A_NAME = ("unknown", "thing", "modifier", "hint")
_AROUND_A_NAME = ("verb", "action", "article", "prep", "relation", "number", "polite", "copula", "pronoun", "wish")


def name_in(text: str, language: Language) -> str:
    """The longest run of words that are not the grammar of a command, or nothing."""
    numbers = Numbers(language)
    tagger = Tagger(grammar(language.code), numbers, Lexicon("", ()), HomeIndex(Home(), numbers))
    runs: list[list[Part]] = []
    for is_grammar, parts in groupby(tagger.parts(tagger.words(text)), key=_is_grammar):
        run = [] if is_grammar else list(parts)
        while run and not run[-1].any(_IN_A_NAME):  # the "brighter" of "make the moon brighter"
            run.pop()
        runs.append(run)
    return text_of(max(runs, key=lambda run: (any("unknown" in part for part in run), len(run)), default=[]))


def _is_grammar(part: Part) -> bool:
    return part.any(_AROUND_A_NAME) and "thing" not in part


def likeliest_first(devices: Iterable[Device], words: str, area: str | None) -> list[Device]:
    def likelihood(device: Device) -> float:
        names = (device.name, *device.aliases, f"{device.room or ''} {device.name}")
        likeness = max(fuzz.partial_token_set_ratio(words.casefold(), name.casefold()) for name in names)
        return (likeness if likeness > 70 else 0) + 10 * (device.room == area) + _HOW_OFTEN_NAMED.get(device.kind, 0)

    return sorted(devices, key=likelihood, reverse=True)


def deeds_of(dialogue: Dialogue, calls: Sequence[Call], area: str | None) -> object | None:
    """What a phrase for these calls would do. None if it cannot stand for them, as for those that hold a date."""
    verdicts = dialogue.performer.guard.check(calls, area, Evidence())
    cleared = [one for one in verdicts if isinstance(one, Cleared) and not (one.call.start or one.call.end)]
    is_lasting = all(isinstance(one.function, DeviceFunction | OwnFunction) for one in cleared)
    return deeds(cleared) if cleared and len(cleared) == len(calls) and is_lasting else None
