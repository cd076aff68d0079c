"""Reads a sentence with no language model: exact phrases first, and then the parser and the resolver."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace

from housecall.calls.call import Call
from housecall.functions.browser import Browser
from housecall.functions.catalog import Catalog
from housecall.languages.language import language_of, load_language, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import Sentence, tokens
from housecall.schedules.operations import ScheduleTools
from housecall.schedules.phrasing.times import times_for
from housecall.store.automations import Automation
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.evidence import evidence_for
from housecall.understanding.exact_phrases import RESERVED, is_a_firm_yes, phrase_in
from housecall.understanding.explaining import Explainer
from housecall.understanding.halting import MotionTracker
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import (
    LONGEST_TEXT,
    Act,
    Answer,
    Cancel,
    Conditional,
    Context,
    Decline,
    Hesitation,
    Reading,
    Talk,
    Unsure,
)
from housecall.understanding.parser.features import read_sentence
from housecall.understanding.parser.network import trained_network
from housecall.understanding.parser.parse import NO_INTENT, Parse, Slot, SpeechAct
from housecall.understanding.parser.parser import parse
from housecall.understanding.resolver import answers
from housecall.understanding.resolver.announcements import text_answered
from housecall.understanding.resolver.commands import CommandResolver
from housecall.understanding.resolver.emergencies import as_an_emergency
from housecall.understanding.resolver.existing_automations import automation_answered, once_or_always
from housecall.understanding.resolver.follow_ups import last_turn
from housecall.understanding.resolver.lists import waits_for_an_item
from housecall.understanding.resolver.policy import is_unfinished
from housecall.understanding.resolver.resolution import ParseContext, Resolution, Why, declined
from housecall.understanding.resolver.resolver import Resolver
from housecall.understanding.resolver.schedules import ScheduleResolver
from housecall.understanding.resolver.small_talk import SmallTalk
from housecall.understanding.resolver.timing import PHRASE, time_answered
from housecall.understanding.resolver.volume import SET_VOLUME
from housecall.understanding.slots.command import Command, SlotReader
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.user_phrases import UserPhrases
from housecall_devices.device import SENSORS
from housecall_devices.home import Home

FindShortcut = Callable[[str, str | None], Resolution | None]  # a routine or a learned phrase, by its words and room


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What a sentence may be about, besides the home's devices."""

    operations: ScheduleTools
    motion: MotionTracker
    volume: Callable[[str | None], int | None] = lambda _: None  # of a room's speaker
    speaking_in: set[str | None] = field(default_factory=set)  # rooms, each until the turn that cut in has ended
    automations: dict[int, Automation] = field(default_factory=dict)  # by id, kept current by their feature
    speaker_rooms: Callable[[], tuple[str, ...]] = tuple


class Interpreter:
    def __init__(self, home: Home, catalog: Catalog, language: str, surroundings: Surroundings) -> None:
        """`language` is for a sentence that shows none. Raises `HousecallError` if the weights are damaged."""
        self.catalog = catalog
        self.surroundings = surroundings
        self._home = home
        self._language = language
        self._network = trained_network()
        self._own = UserPhrases(catalog)
        self._slots: SlotReader | None = None

    def read(self, text: str, area: str | None, context: Context, shortcut: FindShortcut | None = None) -> Reading:
        """It changes nothing, since it is also asked about half-said sentences and dry runs."""
        slots, around = self._slot_reader(), self.surroundings
        is_sounding = area in around.speaking_in or bool(around.operations.ringer.ringing)
        where = ParseContext(
            slots.index, self.catalog, area, context, is_sounding, around.automations, around.speaker_rooms()
        )
        commands = CommandResolver(ScheduleResolver(around.operations), where, last_turn(where))
        resolver = Resolver(slots, commands, SmallTalk(commands, around.motion))
        if len(text) > LONGEST_TEXT:
            return self._reading(declined("turn.too_long", "too_long", limit=LONGEST_TEXT), None, self._language, where)
        sentence = read_sentence(text)
        language = self._language_of(sentence, context.language or self._language)
        if exact := self._exactly(sentence, language, resolver, shortcut):
            return self._reading(_noting_a_request_to_repeat(exact, sentence), None, language, where)
        parsed = parse(sentence, slots.index, self._network, language)
        resolution = as_an_emergency(
            parsed,
            self._as_a_yes(_noting_a_request_to_repeat(resolver.resolve(parsed), sentence), sentence, context),
            resolver.small_talk,
        )
        return self._reading(self._for_own_functions(resolution, parsed), parsed, parsed.language, where)

    def for_home(self, home: Home) -> "Interpreter":
        """To try what sentences would mean if the home were otherwise."""
        other = copy(self)
        other._home, other._slots = home, None
        return other

    def parse(self, sentence: Sentence) -> Parse:
        return parse(sentence, self._slot_reader().index, self._network, self._language)

    def name_in(self, text: str) -> str:
        """The words for a device in a sentence, known or not, or nothing."""
        parsed = self.parse(read_sentence(text))
        spans = [parsed.quote(span) for one in parsed.clauses for span in one.spans_of(Slot.TARGET, Slot.PLACE)]
        is_operated = cues_in(parsed.sentence.words).has("operates")
        strange = [parsed.sentence.quote(at, at + 1) for one in parsed.clauses for at in one.strange if is_operated]
        return next(iter(spans + strange), "")

    def vocabulary(self) -> list[str]:
        """Names worth biasing a recogniser with, the most useful first."""
        devices = sorted(self._home.devices, key=lambda device: device.kind in SENSORS)
        names = [name for device in devices for name in (*device.aliases, device.name)]
        return list(dict.fromkeys(name.replace("_", " ") for name in (*self._home.rooms, *self._home.zones, *names)))

    def warm_up(self) -> None:
        """Loads what the first sentence would otherwise wait for."""
        self.read(load_language(self._language).data("language")["misheard"], None, Context())

    def _slot_reader(self) -> SlotReader:
        if self._slots is None or self._slots.index.revision != self._home.revision:
            browser = self.catalog.get("open_browser")
            sites = [site for site in browser.sites if site != "home"] if isinstance(browser, Browser) else []
            self._slots = SlotReader(HomeIndex(self._home, sites))
        return self._slots

    def _language_of(self, sentence: Sentence, so_far: str) -> str:
        """An "ok" or a bare name says nothing of the speaker's language."""
        is_a_name = "".join(sentence.words) in self._slot_reader().index.names.tags
        return language_of(() if is_a_name else without_courtesies(sentence.words), so_far)

    def _exactly(
        self, sentence: Sentence, language: str, resolver: Resolver, shortcut: FindShortcut | None
    ) -> Resolution | None:
        """An open question's choices come first, and what a user has taught comes ahead of the parser."""
        commands, where = resolver.commands, resolver.commands.where
        kind = phrase_in(sentence)
        if (pending := answers.pending_in(where)) and not kind:
            if pending.wants == "time":
                whole = time_answered(pending, sentence, language)
            elif pending.wants == "automation":
                whole = automation_answered(pending, sentence.text, where)
            elif pending.wants == "schedule":
                whole = commands.schedules.answered(pending, sentence.text)
            else:
                whole = text_answered(pending, sentence.text) or answers.bare_answer(
                    pending, sentence, resolver.slots, where
                )
            if whole:
                return commands.resolution(answers.with_command(pending, whole))
        if amended := once_or_always(sentence, where):
            return amended
        is_hurried = kind == "yes" and not (pending or where.context.asked) and cues_in(sentence.words).has("now")
        if is_hurried and any(call.start for call in where.context.calls):  # "do it now"
            return commands.resolution([Command("again", cues=cues_in(sentence.words))])
        is_an_answer = kind in RESERVED or (kind and where.context.asked) or waits_for_an_item(pending)
        if not is_an_answer and (taught := self._taught(sentence, language, commands, shortcut)):
            return taught
        return resolver.small_talk.of_a_phrase(kind) if kind else None

    def _taught(
        self, sentence: Sentence, language: str, commands: CommandResolver, shortcut: FindShortcut | None
    ) -> Resolution | None:
        """A function's own phrase, a routine or a learned phrase, perhaps with a time before or after it."""
        if not (shortcut or self._own.functions):
            return None

        def find(said: Sentence) -> Resolution | None:
            if shortcut and (found := shortcut(said.text, commands.where.area)):
                return found
            match = self._own.match(said)
            if match and not (match.opens_with_free_text and self._is_restrained(self.parse(said))):
                return Resolution(Act((match.call,)), "own_phrase", detail=match.call.name)
            return None

        whole, timed = find(sentence), times_for(language).apart(sentence.text)
        if whole and not (whole.why == "own_phrase" and timed and timed[1].delay):  # "announce that dinner is at six"
            return whole
        found = find(read_sentence(timed[0])) if timed else None
        if not (timed and found and isinstance(act := found.meaning, Act) and act.calls):
            return whole or found
        later = commands.resolution([Command(PHRASE, time=timed[1], calls=act.calls)])
        return (
            replace(later, meaning=replace(later.meaning, remark=act.remark))
            if isinstance(later.meaning, Act)
            else later
        )

    def _is_restrained(self, parsed: Parse) -> bool:
        words = parsed.sentence.words
        restraints = [SpeechAct.NEGATED, SpeechAct.REPORTED, SpeechAct.CONDITION]
        restraints += [] if cues_in(words[:1]).has("polite") else [SpeechAct.QUESTION]
        is_denied = cues_in(without_courtesies(words)[:2]).has("negation")
        return is_denied or any(clause.act in restraints for clause in parsed.clauses)

    def _as_a_yes(self, resolution: Resolution, sentence: Sentence, context: Context) -> Resolution:
        """ "Yes, unlock it" answers the question, if it repeats the very command that was asked about."""
        act = resolution.meaning
        if not (context.asked and isinstance(act, Act)) or resolution.is_doubtful or resolution.condition:
            return resolution
        words = tokens(sentence.text)
        opening = words[: next((end for end, _ in reversed(lexicon("phrases").matches(words, 0))), 0)]
        is_the_same = [*map(_effect, act.calls)] == [*map(_effect, context.calls)]
        is_plain = not any("address" in tags for _, tags in lexicon("words").cut(words))
        where = ParseContext(self._slot_reader().index, self.catalog, None, context)
        if (
            is_the_same
            and is_plain
            and is_a_firm_yes(opening, sentence.text)
            and resolution.devices == last_turn(where).all_devices
        ):
            return Resolution(Answer(yes=True), "repeats", veto="answer")
        return resolution

    def _for_own_functions(self, resolution: Resolution, parsed: Parse) -> Resolution:
        """A sentence that nothing built in serves goes to the model, if one of the user's functions might."""
        meaning, words = resolution.meaning, parsed.sentence.words
        if not self._own.functions or not isinstance(meaning, Talk | Decline | Unsure):
            return resolution
        related = self._own.related(words)
        if self._is_restrained(parsed) or resolution.why in ("later", "condition", "taken_back", "thanks", "help"):
            is_forbidden = related and any(clause.act is SpeechAct.NEGATED for clause in parsed.clauses)
            return declined("turn.dropped", "negation") if is_forbidden else resolution
        is_an_order = any(one.act is SpeechAct.ORDER and one.intent == NO_INTENT for one in parsed.clauses)
        own = related or frozenset(function.name for function in self._own.functions if is_an_order)
        if not own or times_for(parsed.language).apart(parsed.sentence.text):
            return resolution
        miss = meaning.miss if isinstance(meaning, Unsure) else meaning.reason if isinstance(meaning, Decline) else None
        unsure, stated = Unsure(miss or phrase("miss.sentence")), self._own.ordered(words)
        return replace(resolution, meaning=unsure, veto=None, plausible=resolution.plausible | own, stated=stated)

    def _reading(self, resolution: Resolution, parsed: Parse | None, language: str, where: ParseContext) -> Reading:
        evidence = evidence_for(resolution, parsed, where.index)
        explanation = Explainer(load_language(language)).lines(parsed, resolution, where.index)
        context = self._next_context(resolution, parsed, where)
        is_whole = not (parsed and is_unfinished(parsed))
        reading = Reading(
            resolution.meaning, evidence, context, explanation, language, resolution.why, parsed, is_whole
        )
        if (condition := resolution.condition) is None:
            return reading
        conditional = Conditional(reading, condition.test, condition.is_denied, condition.said, condition.check)
        return replace(reading, meaning=conditional, evidence=replace(evidence, veto="condition"), context=Context())

    def _next_context(self, resolution: Resolution, parsed: Parse | None, where: ParseContext) -> Context:
        """After talk of something else that can be switched or turned up, "it" must not mean the last device."""
        meaning, before = resolution.meaning, where.context
        if isinstance(meaning, Act):
            is_of_volume = any(call.name == SET_VOLUME and call.arguments for call in meaning.calls)
            kept = before.calls if all(call.name in _IN_PASSING for call in meaning.calls) else ()
            calls = (*(call for call in kept if call.name not in _IN_PASSING), *meaning.calls)
            volume = self.surroundings.volume(where.area) if is_of_volume else None
            return Context(
                calls, schedules=resolution.schedules, volume_before=volume, is_doubtful=resolution.is_doubtful
            )
        if isinstance(meaning, Hesitation):
            return before
        if resolution.pending or resolution.why in _KEEPING:
            return Context(before.calls, resolution.pending)
        if isinstance(meaning, Cancel | Decline | Unsure) or (parsed and len(parsed.sentence.words) > 3):
            return Context()
        return Context(tuple(call for call in before.calls if call.name not in _IN_PASSING))


_IN_PASSING = ("get_weather", "get_time", "get_date", "get_sun_times")  # these leave "it" meaning what it did
_KEEPING: tuple[Why, ...] = ("thanks", "answer", "repeats", "undo")


def _noting_a_request_to_repeat(resolution: Resolution, sentence: Sentence) -> Resolution:
    if not isinstance(resolution.meaning, Hesitation):
        return resolution
    asks_again = any("repeats" in tags for _, tags in lexicon("answers").cut(sentence.words))
    return replace(resolution, meaning=Hesitation(asks_again))


def _effect(call: Call) -> tuple[object, ...]:
    """What a call does and when, however it names its devices."""
    given = {name: value for name, value in call.arguments.items() if value is not None}
    return (
        call.name,
        call.start,
        call.end,
        {name: value for name, value in given.items() if name not in ("device", "room")},
    )
