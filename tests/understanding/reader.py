"""The interpreter with no assistant around it, for what a turn does not show. Sentences belong in tests/corpus."""

from functools import cache

from housecall.app.features.schedules import make_schedule_tools
from housecall.functions.catalog import make_catalog
from housecall.languages.language import load_language
from housecall.settings.root import Settings
from housecall.understanding.halting import MotionTracker
from housecall.understanding.interpreter import Interpreter, Surroundings
from housecall.understanding.meaning import Ask, Context, Decline, Unsure
from tests.schedules.household import language_of
from tests.understanding.homes import ROOMS, make_home


class Reader:
    """Its clock stands still until `now` is changed."""

    def __init__(self, code, own=()):
        self.language, self.home, self.area, self.now = load_language(code), make_home(code), next(iter(ROOMS[code])), 0
        self.catalog = dict(make_catalog(sites={"news": "https://news.example/"}, own=own))
        self.motion = MotionTracker(self.home, self.catalog, lambda: self.now)
        operations = make_schedule_tools(Settings.model_validate({"language": code, "demo": True}), self.language)
        self.interpreter = Interpreter(self.home, self.catalog, code, Surroundings(operations, self.motion))

    def read(self, text):
        """The reading of the last of these turns, which " → " divides, in a new conversation."""
        context = Context()
        for turn in text.split(" → "):
            reading = self.interpreter.read(turn, self.area, context)
            context = reading.context
        return reading

    def reply(self, text):
        match self.read(text).meaning:
            case Ask(said) | Decline(said) | Unsure(said):
                return self.language.say(said)
        return None

    def names(self, evidence):
        return {self.home.get(device).name for device in evidence.devices}


shared_reader = cache(Reader)  # for tests that leave the home as it is


def read(text):
    return shared_reader(language_of(text)).read(text)
