"""Reads a sentence with no model: words, parts, clauses, frames, devices, calls."""

from housecall.functions.catalog import Catalog
from housecall.languages.language import Language
from housecall.languages.lexicon import Lexicon, grammar
from housecall.languages.numbers import Numbers
from housecall.languages.text import tokens
from housecall.understanding.courtesy import Courtesy
from housecall.understanding.index import HomeIndex
from housecall.understanding.interpreter import Interpreter
from housecall.understanding.meaning import Act, Answer, Ask, Cancel, Context, Decline, Reading, Undo, Unsure
from housecall.understanding.mishearing import Mender
from housecall.understanding.own_phrases import OwnPhrases
from housecall.understanding.parts import HEADS, NOMINAL, Part, implicit
from housecall.understanding.recall import Recalled, recall
from housecall.understanding.senses import settled
from housecall.understanding.small_talk import after_cancelling, talk_verdict
from housecall.understanding.support import evidence_for
from housecall.understanding.tagging import Tagger
from housecall.understanding.verdict import Scene, Verdict, declined
from housecall_devices.device import Kind
from housecall_devices.home import Home

LONGEST_TEXT = 500  # characters
# A sentence that ends in one of these has more to come.
_DANGLING = (
    "joiner",
    "or",
    "relation",
    "prep",
    "article",
    "except",
    "corrects",
    "negation",
    "condition",
    "fronts",
    "request",
)


class Rules:
    def __init__(self, home: Home, catalog: Catalog, language: Language) -> None:
        self._home = home
        self._catalog = catalog
        self._code = language.code
        self._numbers = Numbers(language)
        self._courtesy = Courtesy(grammar(language.code))
        self._own = OwnPhrases(catalog, self._courtesy, language.code)
        self._indexed: tuple[Tagger, Mender] | None = None

    def read(self, text: str, area: str | None, context: Context) -> Reading:
        tagger, _ = self._tools()
        scene, notes = Scene(tagger.index, area, context), list[str]()
        parts: list[Part] = []
        words = tagger.words(text) if len(text) <= LONGEST_TEXT else []
        is_asked = text.rstrip().endswith(("?", "？"))
        if len(text) > LONGEST_TEXT:
            verdict = declined("turn.too_long", "it is too long", limit=LONGEST_TEXT)
        elif call := self._own.call(words):
            verdict = Verdict(Act((call,)), f"a phrase of {call.name}")
        else:
            verdict, parts = self._interpret(words or tokens(text), is_asked, scene, notes)
        verdict = self._own.considered(verdict, words, parts)
        if verdict.devices:
            listed = tagger.index.listed(verdict.devices)
            notes.append(
                "candidates: " + ", ".join(device.name for device in listed[:10]) + " ..." * (len(listed) > 10)
            )
        notes.append(f"{type(verdict.meaning).__name__.lower()}: {verdict.why}")
        evidence = evidence_for(verdict, parts, tagger.index)
        return Reading(verdict.meaning, evidence, _next_context(verdict, parts, context), tuple(notes))

    def is_complete(self, text: str, area: str | None) -> bool:
        """Whether this is a whole command, with nothing plainly to come."""
        if not isinstance(self.read(text, area, Context()).meaning, Act | Answer | Undo | Cancel):
            return False
        tagger, _ = self._tools()
        last = tagger.parts(tagger.words(text))[-1:]
        return not any(part.any(_DANGLING) and not part.any(("action", "talk", "name", "pronoun")) for part in last)

    def fold(self, text: str) -> str:
        """A key under which two sayings of one phrase are equal."""
        return self._courtesy.key(tokens(text))

    def vocabulary(self) -> list[str]:
        """Names worth biasing a recogniser with, the most useful first."""
        devices = sorted(self._home.devices, key=lambda device: device.kind in (Kind.SENSOR, Kind.BINARY_SENSOR))
        names = [name for device in devices for name in (*device.aliases, device.name)]
        return list(dict.fromkeys(name.replace("_", " ") for name in (*self._home.rooms, *self._home.floors, *names)))

    def warm_up(self) -> None:
        """Loads what the first misheard sentence would otherwise wait for."""
        self.read("打开点等" if self._code == "zh" else "turn on the kitchin lite bolb", None, Context())

    def _tools(self) -> tuple[Tagger, Mender]:
        if self._indexed is None or self._indexed[0].index.revision != self._home.revision:
            index = HomeIndex(self._home, self._numbers)
            self._indexed = Tagger(grammar(self._code), self._numbers, self._sites(), index), Mender(index, self._code)
        return self._indexed

    def _sites(self) -> Lexicon:
        browser = self._catalog.get("open_browser")
        sites = browser.parameters["site"].choices if browser else ()
        return Lexicon("", ((tokens(site), "site", site) for site in sites if site != "home"))

    def _interpret(
        self, words: list[str], is_asked: bool, scene: Scene, notes: list[str]
    ) -> tuple[Verdict, list[Part]]:
        """Reads the words as they are; failing that, with sound-alikes mended, and then with names taken apart."""
        tagger, mender = self._tools()
        last = recall(self._catalog, scene)
        tagged = tagger.parts(words)
        if verdict := talk_verdict(tagged, scene):
            return verdict, []
        verdict, parts = _attempt(tagged, is_asked, scene, last, notes)
        if (not _is_sure(verdict) or _has_loose_joiner(tagged)) and (mended := mender.mended(tagged)):
            again = [f"heard as: {' '.join(mended)}"]
            other, other_parts = _attempt(tagger.parts(mended), is_asked, scene, last, again)
            if _is_sure(other):
                notes[:] = again
                return other, other_parts
        if isinstance(verdict.meaning, Decline | Unsure) and any("name" in part for part in tagged):
            again = ["with names taken apart"]
            other, other_parts = _attempt(tagger.parts(words, whole_names=False), is_asked, scene, last, again)
            if _is_sure(other):
                notes[:] = again
                return other, other_parts
        return verdict, parts


def _attempt(
    tagged: list[Part], is_asked: bool, scene: Scene, last: Recalled, notes: list[str]
) -> tuple[Verdict, list[Part]]:
    parts = settled(after_cancelling(tagged), scene.index, last.all_devices) + [implicit(mark=True)] * is_asked
    notes.append("parts: " + ", ".join(str(part) for part in parts if part.words))
    verdict = Interpreter(scene, last, parts, notes).verdict()
    if (
        isinstance(verdict.meaning, Act)
        and tagged[0].get("talk") == "yes"
        and scene.context.calls
        and verdict.devices == last.all_devices
    ):
        names = [call.name for call in verdict.meaning.calls]
        if names == [call.name for call in scene.context.calls] and all(
            name.startswith(("unlock", "open")) for name in names
        ):
            return Verdict(Answer(yes=True), "yes, with the command repeated", veto="an answer"), parts
    return verdict, parts


def _is_sure(verdict: Verdict) -> bool:
    return isinstance(verdict.meaning, Act | Ask)


def _has_loose_joiner(parts: list[Part]) -> bool:
    return any(
        "joiner" in part and not before.any(NOMINAL) and after.any(HEADS)
        for before, part, after in zip(parts, parts[1:], parts[2:], strict=False)
    )


def _next_context(verdict: Verdict, parts: list[Part], context: Context) -> Context:
    """After talk of something else that can be switched or turned up, "it" must not mean the last device."""
    if isinstance(verdict.meaning, Act):
        return Context(verdict.meaning.calls)
    if isinstance(verdict.meaning, Cancel):
        return Context()
    if verdict.pending or verdict.topic in ("clock", "weather"):
        return Context(context.calls, verdict.pending)
    moved_on = isinstance(verdict.meaning, Decline | Unsure) or any(part.any(NOMINAL | {"topic"}) for part in parts)
    return Context() if moved_on else Context(context.calls)
