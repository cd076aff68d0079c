"""A cry for help raises the alarm, or is asked about. It is never left to a model."""

from housecall.calls.call import Call
from housecall.languages.lexicon import lexicon
from housecall.understanding.meaning import Act, Talk, Unsure
from housecall.understanding.parser.parse import Parse, SpeechAct
from housecall.understanding.resolver.policy import SURE, WORTH_ASKING
from housecall.understanding.resolver.resolution import Resolution, talk
from housecall.understanding.resolver.small_talk import SmallTalk
from housecall.understanding.slots.cues import cues_in

RAISE_ALARM = "raise_alarm"
_RAISED = Resolution(Act((Call(RAISE_ALARM),)), "emergency", veto="emergency")
_ASKED = Resolution(_RAISED.meaning, "emergency", veto="emergency", is_doubtful=True)
_COURTESIES = frozenset({"polite", "address", "idle", "now", "joiner", "closes", "request", "common"})
_MOST_WORDS = 24  # or characters. A story takes more


def as_a_cry(parse: Parse, otherwise: Resolution, small_talk: SmallTalk) -> Resolution:
    """The plainest cries are found by their words alone, so that no training can lose them."""
    is_read_so = any(clause.intent == "emergency" for clause in parse.clauses)
    if not (is_read_so or isinstance(otherwise.meaning, Talk | Unsure) or otherwise.why in ("help", "beyond")):
        return otherwise
    where = small_talk.commands.where
    phrases = [*lexicon("cries").cut(parse.sentence.words)]
    said = [role for _, tags in phrases for role in tags if role != "filler"]
    if "joke" in said or RAISE_ALARM not in where.catalog:
        return talk("remark") if is_read_so and "joke" in said else otherwise
    rest = [word for words, tags in phrases if not tags for word in words]
    is_bare = all(_COURTESIES & tags.keys() for _, tags in lexicon("words").cut(rest))
    is_repeated = bool(where.context.asked) and any(call.name == RAISE_ALARM for call in where.context.calls)
    if is_bare and ("urgent" in said or len(said) > 1 or (said and is_repeated)):
        return _ASKED if parse.sentence.mark_after(len(parse.sentence.words) - 1) == "?" else _RAISED
    if is_bare and said == ["asks"] and {"!", "！"}.isdisjoint(parse.sentence.text):
        return small_talk.of_intents(["help"])
    if "harm" not in said and cues_in(parse.sentence.words[:2]).has("negation"):  # "don't call an ambulance"
        return talk("negation") if is_read_so else otherwise
    chance = max(
        (
            min(dict(one.intents).get("emergency", 0), one.chance_of(SpeechAct.ORDER, SpeechAct.DOUBTFUL))
            for one in parse.clauses
        ),
        default=0,
    )
    is_told = any(one.act in (SpeechAct.REPORTED, SpeechAct.NEGATED, SpeechAct.CONDITION) for one in parse.clauses)
    calls_out = bool(phrases and {"urgent", "asks", "plea"} & {*phrases[0][1], *phrases[-1][1]})
    is_backed = "harm" in said or (
        "urgent" in said and all(one.intent == "emergency" for one in parse.clauses) and len(rest) < 3
    )
    if chance >= SURE and is_backed and not is_told and len(parse.sentence.words) <= _MOST_WORDS:
        return _RAISED
    is_plain = (calls_out and "harm" in said) or (is_bare and bool(said)) or bool(phrases and "urgent" in phrases[0][1])
    if (chance >= WORTH_ASKING and not is_told) or is_plain:
        return _ASKED
    return talk("remark") if is_read_so else otherwise
