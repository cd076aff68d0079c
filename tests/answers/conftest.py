import pytest

from housecall.answers.calculator import Calculator
from housecall.answers.time_and_date import TimeAndDate
from housecall.answers.tools import answer_tools
from housecall.calls.tool import Asker, result_or_fault
from housecall.languages.language import load_language
from housecall.schedules.clock import Clock
from housecall.schedules.wording import Wording
from housecall.settings.place import PlaceSettings
from tests.schedules.household import WEDNESDAY_AT_THREE, instant, language_of

LONDON = PlaceSettings(latitude=51.5, longitude=-0.1)


@pytest.fixture
def call(monkeypatch):
    """Gives a function's reply, on Wednesday 10 March 2027 at 3 PM in London."""
    monkeypatch.setattr(Clock, "now", lambda _: instant(WEDNESDAY_AT_THREE))

    async def reply(name, home_zone="Europe/London", home=LONDON, **arguments):
        language, clock = load_language(language_of(str(arguments))), Clock(home, home_zone)
        time_and_date = TimeAndDate(clock, Wording(clock, language), language, home)
        [tool] = [
            one for one in answer_tools(time_and_date, Calculator(language, time_and_date.country)) if one.name == name
        ]
        result = await result_or_fault(tool.run(tool.validate(arguments), Asker("", None, None)))
        return language.say_all([result.reply])

    return reply
