"""A cry for help raises the alarm, or is asked about. It is never left to a model."""

from dataclasses import dataclass

from housecall.calls.call import Call
from housecall.languages.lexicon import lexicon
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.meaning import Act, Talk, Unsure
from housecall.understanding.parser.parse import Parse, SpeechAct
from housecall.understanding.resolver.policy import SURE, WORTH_ASKING
from housecall.understanding.resolver.resolution import Resolution, talk
from housecall.understanding.resolver.small_talk import SmallTalk
from housecall.understanding.slots.cues import cues_in
from housecall.understanding.slots.mentions import mentions_in

RAISE_ALARM = "raise_alarm"
_RAISED = Resolution(Act((Call(RAISE_ALARM),)), "emergency", veto="emergency")
_ASKED = Resolution(_RAISED.meaning, "emergency", veto="emergency", is_doubtful=True)
_COURTESIES = frozenset({"polite", "address", "idle", "now", "joiner", "closes", "request", "common"})
_CALLS = frozenset({"urgent", "asks", "plea"})
_MOST_WORDS = 24  # or characters. A story takes more


@dataclass(frozen=True, slots=True)
class _Words:
    """What `cries.toml` finds in a sentence."""

    roles: list[str]
    first: frozenset[str]  # the roles of its first phrase
    last: frozenset[str]
    rest: list[str]  # the words with no role
    tells_of_a_fire: bool
    is_denied: bool  # "don't call an ambulance"

    @property
    def is_bare(self) -> bool:
        return all(_COURTESIES & tags.keys() for _, tags in lexicon("words").cut(self.rest))

    @property
    def calls_out_in_pain(self) -> bool:
        return "harm" in self.roles and not _CALLS.isdisjoint(self.first | self.last)


def _words_of(parse: Parse) -> _Words | None:
    phrases = [*lexicon("cries").cut(parse.sentence.words)]
    roles = [role for _, tags in phrases for role in tags if role not in ("filler", "fire")]
    if not (roles or any(clause.intent == "emergency" for clause in parse.clauses)):
        return None
    at = next((at for at, (_, tags) in enumerate(phrases) if tags), 0)
    leading = parse.sentence.words[max(at - 3, 0) : at]
    is_denied = cues_in(leading).has("negation") and not parse.sentence.mark_after(at - 1) and "harm" not in roles
    rest = [word for words, tags in phrases if not tags for word in words]
    return _Words(
        roles,
        frozenset(phrases[0][1]),
        frozenset(phrases[-1][1]),
        rest,
        any("fire" in tags for _, tags in phrases),
        is_denied,
    )


def as_an_emergency(parse: Parse, otherwise: Resolution, small_talk: SmallTalk) -> Resolution:
    """The plainest cries are found by their words alone, so that no training can lose them."""
    where = small_talk.commands.where
    if (said := _words_of(parse)) is None or RAISE_ALARM not in where.catalog:
        return otherwise
    roles, is_read_so = said.roles, any(clause.intent == "emergency" for clause in parse.clauses)
    is_repeated = where.context.asked and any(call.name == RAISE_ALARM for call in where.context.calls)
    is_a_question = parse.sentence.is_a_question
    if said.is_bare and "joke" not in roles and ("urgent" in roles or roles[1:] or (roles and is_repeated)):
        return _ASKED if is_a_question else _RAISED
    if said.tells_of_a_fire and "joke" not in roles and _names_only_a_room(said.rest, where.index):
        return _ASKED if is_a_question else _RAISED
    if not (is_read_so or isinstance(otherwise.meaning, Talk | Unsure) or otherwise.why in ("help", "beyond")):
        return otherwise
    if said.is_bare and roles == ["asks"] and {"!", "！"}.isdisjoint(parse.sentence.text):
        return small_talk.of_intents(["help"])
    cry = None if said.is_denied else _by_its_score(parse, said)
    return cry or (talk("remark") if is_read_so else otherwise)


def _names_only_a_room(words: list[str], index: HomeIndex) -> bool:
    """Or the home, so that it is no news from elsewhere."""
    mentions = mentions_in([word for word in words if not cues_in([word]).has("closes")], index)
    is_only_places = all(not one.has("theirs") and all(term.is_place for term in one.terms) for one in mentions)
    return is_only_places and any(one.terms or one.has("home") for one in mentions)


def _by_its_score(parse: Parse, said: _Words) -> Resolution | None:
    acts = (SpeechAct.ORDER, SpeechAct.DOUBTFUL)
    chance = max(min(dict(one.intents).get("emergency", 0), one.chance_of(*acts)) for one in parse.clauses)
    if any(one.act in (SpeechAct.REPORTED, SpeechAct.NEGATED, SpeechAct.CONDITION) for one in parse.clauses):
        chance = 0
    if "joke" in said.roles:  # "help, I've fallen behind the sofa" is none
        return _ASKED if said.calls_out_in_pain or (chance >= SURE and "urgent" in said.roles) else None
    is_backed = "harm" in said.roles or ("urgent" in said.roles and len(said.rest) < 3)
    if chance >= SURE and is_backed and len(parse.sentence.words) <= _MOST_WORDS:
        return _RAISED
    is_terse = said.is_bare and said.roles and not cues_in(said.rest).has("request")  # not "can you help me"
    return _ASKED if chance >= WORTH_ASKING or is_terse or said.calls_out_in_pain or "urgent" in said.first else None
