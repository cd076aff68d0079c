"""The rules with no assistant around them, for what a turn does not show. Sentences belong in tests/corpus."""

from dataclasses import dataclass

from housecall.functions.catalog import make_catalog
from housecall.guard.guard import Cleared, Guard
from housecall.languages.language import load_language
from housecall.understanding.meaning import Act, Ask, Context, Decline, Unsure
from housecall.understanding.rules import Rules
from tests.understanding.homes import ROOMS, make_home


@dataclass
class BareRules:
    """One conversation with the rules, whose calls pass the guard."""

    code: str
    own: tuple = ()

    def __post_init__(self):
        self.home = make_home(self.code)
        self.area = next(iter(ROOMS[self.code]))
        catalog = make_catalog(sites={"news": "https://news.example/"}, own=self.own)
        self.rules = Rules(self.home, catalog, load_language(self.code))
        self.guard = Guard(self.home, catalog)

    def read(self, text):
        """The reading of the last of these turns, which " → " divides, in a new conversation."""
        context = Context()
        for turn in text.split(" → "):
            reading = self.rules.read(turn, self.area, context)
            context = reading.context
        return reading

    def changes(self, text):
        """What would be published, by the name of each device."""
        reading = self.read(text)
        calls = reading.meaning.calls if isinstance(reading.meaning, Act) else ()
        verdicts = self.guard.check(calls, self.area, reading.evidence)
        return {o.device.name: dict(o.change) for v in verdicts if isinstance(v, Cleared) for o in v.orders}

    def reply(self, text):
        match self.read(text).meaning:
            case Ask(said) | Decline(said) | Unsure(said):
                return load_language(self.code).say(said)
        return None


RULES = {code: BareRules(code) for code in ROOMS}  # for tests that leave the home as it is


def rules_for(text):
    return RULES["zh" if any("\u4e00" <= character <= "\u9fff" for character in text) else "en"]
