"""Makes sentences from a language's templates, each in an invented home."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, count
from pathlib import Path

from housecall.errors import HousecallError
from housecall.languages.language import Language
from housecall.languages.text import tokens
from housecall.training.examples import Example, MarkedText, WrittenClause, example_of
from housecall.training.markup import (
    BORROWED,
    Alternatives,
    Fill,
    Label,
    Line,
    MarkedSpan,
    SentenceTemplate,
    parts_of,
    read_lines,
    template_of,
    variety,
)
from housecall.training.noise import Noise
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.intents import CLOCK, DEVICE_ORDERS
from housecall.understanding.parser.parse import NO_INTENT, Slot, SpeechAct
from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.home import Home

_HOMES = 300
_SHORT = 4  # tokens
_KINDS = {"door": Kind.COVER, "thermostat": Kind.CLIMATE, "camera": Kind.MOUNT} | {kind.value: kind for kind in Kind}
_ANY_DEVICE = ("light", "light", "switch", "switch", "fan", "thermostat")
_ASKED = CLOCK | {"state", "get_weather"}


class _Pool:
    """Lines to draw from."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self._weights = list(accumulate(map(_weight, lines)))

    def draw(self, rng: random.Random) -> Line:
        return rng.choices(self.lines, cum_weights=self._weights)[0]


def _weight(line: Line) -> float:
    """More variety counts, but far from in proportion. A short line costs little, and each word of it decides."""
    parts = [part for _, template in line for part in parts_of(template)]
    length = sum(len(tokens(part)) if isinstance(part, str) else 2 * isinstance(part, Fill) for part in parts)
    return 1 + math.log2(math.prod(variety(template) for _, template in line)) + (2 if length <= _SHORT else 0)


class SentenceGenerator:
    def __init__(self, language: Language, files: Sequence[Path], seed: int, chat: Sequence[str] = ()) -> None:
        """`chat` is public talk, which may stand beside an order so that any remark is coped with."""
        self.data = data = language.data("training")
        self.rng = random.Random(f"{seed} {language.code}")
        self.noise = Noise(language, self.rng)
        self._serials = count()
        self._fills = {
            name: (slot, _any_of(text)) for slot in data["fills"] for name, text in data["fills"][slot].items()
        }
        self._names = {kind: _any_of(text) for kind, text in data["names"].items()}
        self._named: dict[str, list[str]] = {}  # the names in the present home, by the fill that they serve
        self._homes = [self._invent_a_home() for _ in range(_HOMES)]
        lines = [line for path in files for line in read_lines(path)]
        self._lines = _Pool(lines)
        self._combinations = _Pool([*read_lines(language.folder / "combinations.txt")])
        self._inner = {name: _Pool(these) for name, these in self._sorted(lines).items() if these}
        self._chat = chat

    def written(self, is_combined: bool = False) -> Example:
        index = self.enter_a_home()
        line = (self._combinations if is_combined else self._lines).draw(self.rng)
        return self.example([self._clause(label, template) for label, template in line], index)

    def example(self, clauses: Sequence[WrittenClause], index: HomeIndex) -> Example:
        return example_of(self.noise.applied(clauses), index, self.data["unmarked"])

    def enter_a_home(self) -> HomeIndex:
        index, self._named = self.rng.choice(self._homes)
        return index

    def _sorted(self, lines: Sequence[Line]) -> dict[str, list[Line]]:
        """The lines that can stand within a combination."""
        single: list[tuple[Line, Label, SentenceTemplate]] = [(line, *line[0]) for line in lines if len(line) == 1]
        orders: list[Line] = [
            line for line, label, _ in single if label.act is SpeechAct.ORDER and label.intent in DEVICE_ORDERS
        ]
        tools: list[Line] = [
            line for line, label, _ in single if label.act is SpeechAct.ORDER and label.intent.startswith("set_")
        ]
        verbs, complaints = tuple(self.data["verbs"]), set(self.data["complaints"])

        def is_imperative(line: Line) -> bool:
            texts = [self.text(line[0][1]).strip().lower() for _ in range(4)]
            return all(text.startswith(verbs) and complaints.isdisjoint(tokens(text)) for text in texts)

        imperatives = list(filter(is_imperative, orders))
        beside: list[Line] = [
            (clause,) for line in lines if len(line) > 1 for clause in line if clause[0].act is SpeechAct.REMARK
        ]
        return {
            "order": orders,
            "imperative": imperatives,
            "untimed": [line for line in imperatives if not self._has_spans(line, Slot.TIME)],
            "setting": list(filter(is_imperative, tools)),
            "asking": [line for line, label, _ in single if label.act is SpeechAct.QUESTION and label.intent in _ASKED],
            "request": [line for line, label, _ in single if label.act is SpeechAct.ORDER and label.intent != NO_INTENT
                        and label.intent not in self.data["not_combined"]],
            "aside": [line for line in beside if not self._has_spans(line, *Slot)],
        }  # fmt: skip

    def _has_spans(self, line: Line, *slots: Slot) -> bool:
        return any(
            (isinstance(part, MarkedSpan) and part.slot in slots)
            or (isinstance(part, Fill) and self._fills.get(part.name, (Slot.TARGET,))[0] in slots)
            for part in parts_of(line[0][1])
        )

    def _clause(self, label: Label, template: SentenceTemplate) -> WrittenClause:
        borrowed: list[Label] = []
        pieces = self._pieces(template, None, borrowed)
        if label.intent == BORROWED:
            label = replace(borrowed[0], act=label.act or borrowed[0].act)
        is_talk = label.intent == NO_INTENT and label.act is not SpeechAct.REMARK
        return WrittenClause(label, [MarkedText(piece.text) for piece in pieces] if is_talk else pieces)

    def _pieces(
        self, template: SentenceTemplate, span: tuple[Slot, int] | None, borrowed: list[Label]
    ) -> list[MarkedText]:
        pieces = []
        for part in template:
            match part:
                case str():
                    pieces.append(MarkedText(part, span))
                case Alternatives(options):
                    pieces += self._pieces(self.rng.choice(options), span, borrowed)
                case MarkedSpan(slot, content):
                    pieces += self._pieces(content, span or (slot, next(self._serials)), borrowed)
                case Fill(name) if name in self._fills or name == "device":
                    pieces += self._filled(self.rng.choice(_ANY_DEVICE) if name == "device" else name, span)
                case Fill("chat") if not self._chat:
                    pieces += self._pieces((Fill("aside"),), span, [])
                case Fill("chat" | "aside" as name) if self._chat and (name == "chat" or self.rng.random() < 0.5):
                    pieces += _without_its_stop([MarkedText(self.rng.choice(self._chat))])
                case Fill(name) if name in self._inner:
                    [(label, inner)] = self._inner[name].draw(self.rng)
                    borrowed.append(label)
                    pieces += _without_its_stop(self._pieces(inner, span, []))
                case Fill(name):
                    raise HousecallError(f"Nothing fills <{name}>: add it to training.toml, or a sentence of that sort")
        return pieces

    def _filled(self, name: str, span: tuple[Slot, int] | None) -> list[MarkedText]:
        slot, template = self._fills[name]
        span = span or (None if slot == "none" else (Slot(slot), next(self._serials)))
        roll = self.rng.random()
        if roll < 0.45 and self._named.get(name):
            return [MarkedText(self.rng.choice(self._named[name]), span)]
        is_strange = roll < 0.6 and name in self._names  # a name that this home lacks
        return self._pieces(self._names[name] if is_strange else template, span, [])

    def text(self, template: SentenceTemplate) -> str:
        return " ".join("".join(piece.text for piece in self._pieces(template, None, [])).split())

    def _invent_a_home(self) -> tuple[HomeIndex, dict[str, list[str]]]:
        self._named = named = {}
        for name in ("room", "option", "site"):
            named[name] = [self.text(self._names[name]) for _ in range(self.rng.randint(2, 7))]
        devices: list[Device] = []
        for name in (name for name in self._names if name in _KINDS):
            for _ in range(self.rng.randint(0, {"light": 10, "switch": 6}.get(name, 2))):
                abilities = {Trait.VALUE: Ability(choices=tuple(named["option"]))} if name == "select" else {}
                room, called = self.rng.choice(named["room"]), self.text(self._names[name])
                devices.append(Device(str(len(devices)), called, _KINDS[name], abilities, room))
                named.setdefault(name, []).append(called)
        return HomeIndex(Home(devices), named["site"]), named


def _without_its_stop(pieces: list[MarkedText]) -> list[MarkedText]:
    while pieces and not (text := pieces[-1].text.rstrip(" .,!?。，！？")):
        pieces = pieces[:-1]
    return [*pieces[:-1], replace(pieces[-1], text=text)] if pieces else []


def _any_of(listed: str) -> SentenceTemplate:
    options = (option.strip() for option in listed.replace("\n", ",").split(","))
    return (Alternatives(tuple(template_of(option) for option in options if option)),)
