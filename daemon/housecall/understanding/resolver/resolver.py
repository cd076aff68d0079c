"""A whole parse becomes calls, a question or a refusal."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from housecall.calls.refusal import Refusal
from housecall.languages.language import phrase
from housecall.languages.text import spelled
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Term
from housecall.understanding.meaning import Act, Ask, Cancel, Decline, Talk, Unsure
from housecall.understanding.parser.intents import (
    BEYOND,
    CALCULATIONS,
    CLOCK,
    DEVICE_ORDERS,
    MUSIC,
    NEW_SCHEDULES,
    READING,
    SEARCHES,
)
from housecall.understanding.parser.parse import NO_INTENT, Clause, Parse, SpeechAct
from housecall.understanding.resolver import policy
from housecall.understanding.resolver.answers import answered, pending_in, with_command
from housecall.understanding.resolver.backing import DOUBTED
from housecall.understanding.resolver.calculations import calculation_in_talk, plain_calculation
from housecall.understanding.resolver.clauses import MOST_CLAUSES, RequestClause, SortedClauses, sorted_clauses
from housecall.understanding.resolver.commands import CommandResolver
from housecall.understanding.resolver.conditions import resolve_conditional
from housecall.understanding.resolver.guesses import for_a_model, is_about_a_device
from housecall.understanding.resolver.lists import list_answered, quotes_an_order
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Unresolved,
    declined,
    not_understood,
    talk,
    understood,
)
from housecall.understanding.resolver.searches import documented
from housecall.understanding.resolver.small_talk import SmallTalk
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.slots.command import Command, SlotReader
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.mentions import Mention, mentions_in

_MOST_SPANS = 24
MOST_WORDS = 100  # or Chinese characters, in a request. The slot readers would hold up the loop over more


@dataclass(frozen=True, slots=True)
class Resolver:
    slots: SlotReader
    commands: CommandResolver
    small_talk: SmallTalk

    def resolve(self, parse: Parse) -> Resolution:
        if len(parse.sentence.words) > MOST_WORDS:
            return talk("too_long")
        resolution = self._whatever_its_intent(parse) or self._by_its_clauses(parse)
        if isinstance(resolution.meaning, Talk | Unsure) and (scene := self._as_a_scene(parse)):
            return scene
        is_passed_on = isinstance(resolution.meaning, Talk | Unsure) and not resolution.devices
        return (calculation_in_talk(parse, self.commands.where) if is_passed_on else None) or resolution

    def _as_a_scene(self, parse: Parse) -> Resolution | None:
        """A scene's bare name starts it, whatever else its words may mean."""
        index, sentence = self.commands.where.index, parse.sentence
        scenes = index.names.tags.get("".join(sentence.words), {}).get("name", 0) & index.being("scene")
        if not scenes or sentence.is_a_question:
            return None
        return self.commands.resolution([Command("on", (Mention((Term(name=scenes),)),))])

    def _whatever_its_intent(self, parse: Parse) -> Resolution | None:
        where = self.commands.where
        if (pending := pending_in(where)) and (whole := list_answered(pending, parse, where)):
            return self.commands.resolution(with_command(pending, whole))
        is_an_answer = pending and pending.wants in ("time", "value")  # such as "a third of an hour"
        call = None if is_an_answer else plain_calculation(parse, where)
        return understood(call) if call else None

    def _by_its_clauses(self, parse: Parse) -> Resolution:
        if policy.is_reported_speech(parse):
            return talk("hearsay")
        if len(parse.clauses) > MOST_CLAUSES or sum(len(clause.spans) for clause in parse.clauses) > _MOST_SPANS:
            return not_understood("low_score", veto="low_score")
        if quotes_an_order(parse, self.commands.where.index):
            return not_understood("unexplained", veto="unexplained")
        found = sorted_clauses(parse, self.slots, policy.unclear_clauses(parse))
        if kept := self._keeping(parse):
            return kept
        if (wondering := policy.only_wonders(found, parse)) == "yes" or (wondering == "perhaps" and found.conditions):
            return talk("question")
        if wondering == "perhaps" or policy.may_be_quoted(found) or self._spares_a_device(found, parse):
            found.requests[-1].is_a_guess = True
        try:
            resolution = self._requests(found, parse) if found.requests else self._no_request(found, parse)
        except Unresolved as unresolved:
            resolution = unresolved.resolution
        is_unanswered = not isinstance(resolution.meaning, Act | Ask) and resolution.why not in ("negation", "help")
        call = documented(parse.sentence.text, self.commands.where) if is_unanswered else None
        return understood(call) if call else resolution

    def _requests(self, found: SortedClauses, parse: Parse) -> Resolution:
        resolver = replace(self.commands, remarks=[command for _, command in found.remarks])
        first, *rest = found.requests
        if policy.is_unfinished(parse) and (last := found.requests[-1]).command.cues.has("relation", "to"):
            last.command = replace(last.command, intent="set") if last.command.intent in DEVICE_ORDERS else last.command
        pending = pending_in(resolver.where)
        has_no_verb = first.command.intent in ("on", "off") and not first.command.cues.has_any("action", "wants")
        answer = replace(first.command, intent="fragment") if has_no_verb else first.command
        if whole := answered(pending, answer, resolver.where) if pending and not rest else None:
            assert pending
            commands = with_command(pending, whole)
        else:
            first.command = resolver.in_context(first.command)
            commands = tuple(request.command for request in found.requests)
        resolution = resolve_conditional(found, parse, resolver) if found.conditions else resolver.resolution(commands)
        scores = [min(self._score(request), policy.harmlessness_of(found)) for request in found.requests]
        is_of_the_last = resolver.where.context.schedules and not (rest or first.command.names_a_target)
        follows_on = (is_of_the_last and first.command.intent == "move_schedule") or (
            whole and answer.intent == "fragment"
        )
        is_an_answer = follows_on and first.clauses[0].act is SpeechAct.ORDER
        return self._by_score(resolution, found, [1] if is_an_answer else scores, parse)

    def _spares_a_device(self, found: SortedClauses, parse: Parse) -> bool:
        """ "Turn off the lights, I'm still using the lamp" may mean all but that."""
        where = self.commands.where
        named = [one for clause, remark in found.remarks for one in remark.mentions or _nouns_of(clause, parse, where)]
        spoken_of = union(candidates(one, where) for one in named if one.head)
        ordered = (
            candidates(one, where)
            for each in found.requests
            for one in each.command.mentions
            if one.has("plural", "all")
        )
        return bool(spoken_of) and any(these & spoken_of and these & ~spoken_of for these in ordered)

    def _score(self, request: RequestClause) -> float:
        @cache
        def calls_as(intent: str) -> object:
            with suppress(Question, Refusal, Unresolved):
                command = self.commands.in_context(replace(request.command, intent=intent))
                return self.commands.one(command, self.commands.last.all_devices).calls
            return None

        def has_the_same_effect(intent: str) -> bool:
            return intent != NO_INTENT and calls_as(intent) == calls_as(request.command.intent) is not None

        return min(policy.score_of(clause, has_the_same_effect) for clause in request.clauses)

    def _by_score(self, resolution: Resolution, found: SortedClauses, scores: list[float], parse: Parse) -> Resolution:
        meaning, score, where = resolution.meaning, min(scores), self.commands.where
        if found.others and not resolution.condition:  # half a command is never run
            words = spelled(parse.words(found.others[0])[:8])
            unsure = replace(
                resolution, meaning=Unsure(phrase("miss.words", words=words)), why="unexplained", detail=words
            )
            return for_a_model(unsure, parse, where)
        is_hint = any(request.clauses[0].act is SpeechAct.DOUBTFUL for request in found.requests)
        if isinstance(meaning, Decline) and (score < policy.SURE or is_hint):
            if (
                is_hint
                or all(one.command.intent in BEYOND.keys() | MUSIC for one in found.requests)
                or (resolution.why == "beyond" and score < policy.LIKELY)
            ):
                return talk("remark")
            return for_a_model(replace(resolution, meaning=Unsure(meaning.reason), why="low_score"), parse, where)
        needs_no_yes = isinstance(meaning, Ask) or all(
            one.command.intent in READING | SEARCHES for one in found.requests
        )
        least = policy.LIKELY if needs_no_yes or resolution.why == "unbacked" else policy.WORTH_ASKING
        if resolution.why == "unbacked" and found.requests[0].command.intent in NEW_SCHEDULES:
            least = policy.SURE
        if isinstance(meaning, Act) and all(
            call.name in CLOCK | CALCULATIONS | {"read_list"} for call in meaning.calls
        ):
            least = policy.WORTH_WORKING_OUT
        if isinstance(meaning, Act | Ask) and score < least:
            unsure = replace(resolution, meaning=Unsure(phrase("miss.sentence")), why="low_score", pending=None)
            return for_a_model(unsure, parse, where)
        if isinstance(meaning, Unsure) and not resolution.veto:
            return for_a_model(resolution, parse, where)
        doubts = (
            policy.doubt_about(one, own, parse, bool(resolution.pending))
            for one, own in zip(found.requests, scores, strict=True)
        )
        if resolution.pending and {"guess", "unexplained"} & {*doubts}:
            commands = tuple(replace(one, cues=one.cues | DOUBTED) for one in resolution.pending.commands)
            return replace(resolution, pending=replace(resolution.pending, commands=commands))
        if isinstance(meaning, Act) and not resolution.is_doubtful and (doubt := next(filter(None, doubts), None)):
            strange = spelled([word for clause in parse.clauses for word in policy.unexplained(clause, parse)][:8])
            return replace(
                resolution,
                why=doubt if strange or doubt != "unexplained" else "low_score",
                is_doubtful=True,
                detail=strange,
            )
        return resolution

    def _no_request(self, found: SortedClauses, parse: Parse) -> Resolution:
        where = self.commands.where
        if found.is_taken_back:
            return Resolution(Cancel(), "taken_back", veto="taken_back")
        if found.negated:
            return self._negation(found.negated[0])
        if found.talk and not (found.remarks or found.others or found.conditions):
            is_sure = all(policy.score_of(clause, lambda _: False) >= policy.WORTH_ASKING for clause in parse.clauses)
            if is_sure and ("help" not in found.talk or cues_in(parse.sentence.words).has("abilities")):
                return self.small_talk.of_intents(found.talk)
        asks = any(clause.act is SpeechAct.QUESTION for clause in parse.clauses)
        if found.conditions or asks:
            return talk("condition" if found.conditions else "question")
        if is_about_a_device(parse, where) and not cues_in(parse.sentence.words).has("past"):
            return for_a_model(not_understood("names_a_device"), parse, where)
        return talk("no_device" if found.others else "remark")

    def _negation(self, command: Command) -> Resolution:
        otherwise = talk("negation") if command.intent == NO_INTENT else declined("turn.dropped", "negation")
        return self._against_a_schedule(command) or otherwise

    def _keeping(self, parse: Parse) -> Resolution | None:
        """ "Keep it on" goes against a switch-off that is planned, however the parser took it."""
        if len(parse.clauses) != 1 or not all(map(cues_in(parse.sentence.words).has, ("keeps", "action"))):
            return None
        command = self.slots.command(parse, parse.clauses[0])
        return None if command.time.is_later or command.time.lasts else self._against_a_schedule(command)

    def _against_a_schedule(self, command: Command) -> Resolution | None:
        where, last = self.commands.where, self.commands.last
        named = [device for mention in command.mentions for device in where.index.listed(candidates(mention, where))]
        is_of_it = not command.names_a_target
        devices = frozenset(device.id for device in (where.index.listed(last.all_devices) if is_of_it else named))
        standing = self.commands.schedules.offer_to_cancel(devices, is_of_it, where)
        return self.commands.asking(standing[1], standing[:1], 0) if standing else None


def _nouns_of(remark: Clause, parse: Parse, where: ParseContext) -> list[Mention]:
    terms = (term for one in mentions_in(parse.words(remark), where.index) for term in one.terms)
    return [Mention((term,)) for term in terms if term.is_noun]
