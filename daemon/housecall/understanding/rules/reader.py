"""Reads a sentence with no model: words, parts, clauses, frames, devices, calls."""

from housecall.functions.browser import Browser
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language
from housecall.languages.lexicon import Lexicon, entries, grammar
from housecall.languages.numbers import Numbers
from housecall.languages.text import spelled, tokens
from housecall.understanding.meaning import Act, Answer, Cancel, Context, Decline, Reading, Undo, Unsure
from housecall.understanding.rules.attempts import Attempt, Attempts
from housecall.understanding.rules.explaining import Explainer
from housecall.understanding.rules.follow_ups.recall import recall
from housecall.understanding.rules.follow_ups.small_talk import is_only_a_stop
from housecall.understanding.rules.home.index import HomeIndex
from housecall.understanding.rules.own_phrases import OwnPhrases
from housecall.understanding.rules.sentences.reservations import before_a_take_back, has_a_reservation
from housecall.understanding.rules.support import evidence_for, with_functions_of_its_devices
from housecall.understanding.rules.verdict import Scene, Verdict, declined
from housecall.understanding.rules.words.courtesy import Courtesy
from housecall.understanding.rules.words.mishearing import Mender
from housecall.understanding.rules.words.parts import NOMINAL, Part
from housecall.understanding.rules.words.tagging import Tagger
from housecall_devices.device import Kind
from housecall_devices.home import Home

LONGEST_TEXT = 500  # characters
_STOPS = ("speech", "it", "motion", "enough")  # of several in one sentence, the earliest here counts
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
        self.catalog = catalog
        self.explainer = Explainer(language)
        self._code = language.code
        self._numbers = Numbers(language)
        self._courtesy = Courtesy(grammar(language.code))
        self._stops = Lexicon(" ", entries(language.code, "stop"))
        self._stop_words = frozenset(" ".join(self._stops.tags).split())
        self._people = frozenset(words[0] for words, _, _ in entries(language.code, "people"))
        self._own = OwnPhrases(catalog, self._courtesy, language.code)
        self._indexed: tuple[Tagger, Mender] | None = None

    def read(self, text: str, area: str | None, context: Context) -> Reading:
        tagger, mender = self._tools()
        scene = Scene(tagger.index, area, context, self.catalog)
        words = tagger.words(text) if len(text) <= LONGEST_TEXT else []
        is_asked = text.rstrip().endswith(("?", "？"))
        if len(text) > LONGEST_TEXT:
            attempt = Attempt(declined("turn.too_long", "too_long", limit=LONGEST_TEXT))
        elif call := self._own.call(words):
            attempt = Attempt(Verdict(Act((call,)), "own_phrase", detail=call.name))
        elif is_only_a_stop(self.stop_in(words), scene, last := recall(self.catalog, scene)):
            attempt = Attempt(Verdict(Cancel(), "stop", veto="stop"))
        else:
            attempt = Attempts(tagger, mender, scene, last, is_asked).best(text, words or tokens(text))
        parts = list(attempt.parts)
        verdict = with_functions_of_its_devices(attempt.verdict, self.catalog, tagger.index)
        verdict = self._own.considered(verdict, words, parts)
        evidence = evidence_for(verdict, parts, tagger.index)
        explanation = self.explainer.lines(attempt, verdict, tagger.index)
        return Reading(verdict.meaning, evidence, _next_context(verdict, parts, context), explanation)

    def is_complete(self, text: str, area: str | None) -> bool:
        """Whether this is a whole command, with nothing plainly to come."""
        if not isinstance(self.read(text, area, Context()).meaning, Act | Answer | Undo | Cancel):
            return False
        tagger, _ = self._tools()
        last = tagger.parts(tagger.words(text))[-1:]
        return not any(part.any(_DANGLING) and not part.any(("action", "talk", "name", "pronoun")) for part in last)

    def has_a_reservation(self, text: str) -> bool:
        """Whether these words would stop an order that stood beside them."""
        tagger, _ = self._tools()
        return has_a_reservation(tagger.parts(tagger.words(text)))

    def taken_back(self, text: str) -> str:
        """What was said before a closing "never mind", or nothing."""
        tagger, _ = self._tools()
        return spelled([word for part in before_a_take_back(tagger.parts(tagger.words(text))) for word in part.words])

    def fold(self, text: str) -> str:
        """A key under which two sayings of one phrase are equal."""
        return self._courtesy.key(tokens(text))

    def stop_in(self, words: list[str]) -> str | None:
        """A key of `stop.toml`, if such phrases and courtesies are all that was said."""
        if self._stop_words.isdisjoint(words):
            return None
        said = [tags.get("stop") for _, tags in self._stops.cut(self._courtesy.removed(words))]
        return min(said, key=_STOPS.index) if said and None not in said else None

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
            tagger = Tagger(grammar(self._code), self._numbers, self._sites(), index, self._people)
            self._indexed = tagger, Mender(index, self._code)
        return self._indexed

    def _sites(self) -> Lexicon:
        browser = self.catalog.get("open_browser")
        sites = browser.sites if isinstance(browser, Browser) else ()
        return Lexicon("", ((tokens(site), "site", site) for site in sites if site != "home"))


def _next_context(verdict: Verdict, parts: list[Part], context: Context) -> Context:
    """After talk of something else that can be switched or turned up, "it" must not mean the last device."""
    if isinstance(verdict.meaning, Act):
        return Context(verdict.meaning.calls)
    if isinstance(verdict.meaning, Cancel):
        return Context()
    if verdict.pending or verdict.is_in_passing or verdict.topic in ("clock", "weather"):
        return Context(context.calls, verdict.pending)
    moved_on = isinstance(verdict.meaning, Decline | Unsure) or any(part.any(NOMINAL | {"topic"}) for part in parts)
    return Context() if moved_on else Context(context.calls)
