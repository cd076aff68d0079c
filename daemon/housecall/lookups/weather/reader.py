"""Takes weather questions ahead of the rules, but never a command or a question for the home's own sensors."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.functions.questions import get_state
from housecall.languages.language import phrase
from housecall.languages.text import spelled, tokens
from housecall.lookups.readings import beyond_the_rules, looking_up
from housecall.lookups.weather.cues import Clause, cues_of, has
from housecall.lookups.weather.orders import without_orders
from housecall.lookups.weather.places import mark_places
from housecall.lookups.weather.questions import Question, question_in
from housecall.understanding.compound.patterns import pattern
from housecall.understanding.meaning import Act, Chat, Context, Decline, Reading, Unsure
from housecall.understanding.rules import Rules

GET_WEATHER = "get_weather"


class WeatherReader:
    def __init__(self, rules: Rules, code: str, is_on: bool) -> None:
        self._rules = rules
        self._code = code
        self._is_on = is_on

    def read(self, text: str, area: str | None, context: Context) -> Reading | None:
        cues, before = cues_of(self._code), context.note if isinstance(context.note, Question) else None
        if not (before or cues.may_ask(text)):
            return None
        clauses, order = without_orders(cues.clauses(text), self._code, lambda rest: self._is_an_order(rest, area))
        mark_places(clauses, self._is_own_name)
        question = question_in(clauses, before, text.rstrip().endswith(("?", "？")))
        if not (question or self._is_on):
            return None
        theirs = self._rules.read(text, area, replace(context, note=None))
        if question is None:  # the rules' "I can't look up the weather" would not be true
            is_mine = beyond_the_rules(theirs) == "weather"
            why = "cannot.condition" if pattern(self._code, "if").search(text) else "weather.which"
            return replace(theirs, meaning=Unsure(phrase(why))) if is_mine else None
        calls = tuple(
            Call(GET_WEATHER, {name: value for name, value in (("place", place), ("day", day)) if value})
            for place, day in question.look_ups
        )
        if order and pattern(self._code, "governs").search(spelled(tokens(text)).partition(order)[0]):
            theirs = replace(theirs, meaning=Chat())  # "is it warm enough to go out and open the pool"
        if act := _command(theirs):
            if question.is_follow_up:
                return None
            if not self._is_on:
                return replace(theirs, meaning=replace(act, remark=act.remark or phrase("weather.off")))
            return replace(theirs, meaning=replace(act, calls=act.calls + calls))  # "lights off, and will it rain?"
        if not _may_take(question, theirs) or any(self._is_a_command(clause, area) for clause in clauses):
            return None
        reading = looking_up(calls, Context(context.calls, note=question), "a weather question")
        # An order that plainly stands by itself has been divided off before the sentence gets here.
        remark = phrase("weather.left_undone", order=order) if order else None
        if self._is_on:
            return replace(reading, meaning=Act(calls, remark=remark))
        off = phrase("weather.off")
        return replace(reading, meaning=Decline(phrase("turn.both", first=off, second=remark) if remark else off))

    def _is_an_order(self, text: str, area: str | None) -> bool:
        alone = self._rules.read(text, area, Context())
        return bool(alone.evidence.stated) or isinstance(alone.meaning, Act)

    def _is_a_command(self, clause: Clause, area: str | None) -> bool:
        """One that the rules held back must hear their reason, and not be passed over in silence."""
        if has(clause, "asks"):
            return False
        alone = self._rules.read(spelled([word for cue in clause for word in cue.words]), area, Context())
        return bool(_command(alone)) or (has(clause, "home") and beyond_the_rules(alone) in ("later", "condition"))

    def _is_own_name(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self._rules.vocabulary())


def _command(reading: Reading) -> Act | None:
    act = reading.meaning
    return act if isinstance(act, Act) and any(call.name != get_state.name for call in act.calls) else None


def _may_take(question: Question, theirs: Reading) -> bool:
    match theirs.meaning:
        case Act():  # a sensor can answer
            return question.beyond_sensors and not question.is_follow_up
        case Decline() if question.is_follow_up and any(place for place, _ in question.look_ups):
            return beyond_the_rules(theirs) in (None, "weather", "later", "clock")
        case Decline() | Unsure() | Chat():  # "email Mum, what's the weather like there" asks Mum
            return beyond_the_rules(theirs) not in ("messages", "lists", "timers")
        case _:
            return False
