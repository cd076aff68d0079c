"""Sums, conversions, and a coin or a die."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

from housecall.answers.amounts import amount_at, written
from housecall.answers.arithmetic import Operation, value_of
from housecall.answers.conversions import Conversion, conversion_in, is_of_two_alike_units, named, units_named_in
from housecall.answers.sums import going_on_from, has_a_number, is_plainly_a_sum, names_an_operation, sum_in
from housecall.answers.units import UNITS
from housecall.calls.call import Call
from housecall.calls.refusal import Refusal
from housecall.languages.language import phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.numbers import number_at, tidy
from housecall.languages.text import Sentence, sentence_of, tokens
from housecall.understanding.courtesy import COURTESIES, kept_words
from housecall.understanding.parser.parse import NO_INTENT, Parse
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Resolved,
    Unresolved,
    declined,
    talk,
    understood,
)
from housecall.understanding.resolver.tools import is_users_own
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import cues_in

CALCULATE, CONVERT = "calculate", "convert_units"
_MOST_AROUND = 4  # words of a sum that stand before its first number or after its last: "the square root of"
_CANNOT_CONVERT = declined("cannot.units", "beyond")


def resolve_calculation(command: Command, where: ParseContext) -> Resolved:
    """Raises `Question` or `Unresolved`."""
    if command.intent == "get_random" or any(
        "picks" in tags for _, tags in lexicon("answers").cut(tokens(command.said))
    ):
        return Resolved([_by_chance(command.said)])
    whole, text = _without_courtesies(sentence_of(command.said)), command.text
    # The span may stand for the clause only if it leaves no number or unit out.
    is_complete = text and not (has_a_number(rest := command.said.replace(text, " ", 1)) or units_named_in(rest))
    for words in (whole, *[text] * bool(is_complete)):
        if call := _conversion(words, where) or _sum(words, where):
            is_the_same = call.name == CALCULATE and text and sum_in(text) == sum_in(call.arguments["expression"])
            return Resolved([Call(CALCULATE, {"expression": text}) if is_the_same else call])
    if call := _sum_within(whole) or _sum_of_an_amount(whole):
        return Resolved([call])
    if command.intent == CONVERT:
        is_one = units_named_in(whole) > 1 or (has_a_number(whole) and units_named_in(whole))
        raise Unresolved(_CANNOT_CONVERT if is_one else talk("question"))
    if has_a_number(whole) and not names_an_operation(whole):  # "what is error twenty one"
        raise Unresolved(talk("question"))
    if has_a_number(whole):
        return Resolved([Call(CALCULATE, {"expression": text if is_complete else whole})])
    if command.cues.has("ponders") or command.cues.has("form", "which"):
        raise Unresolved(talk("question"))
    raise Question(phrase("ask.sum"), "text")


def plain_calculation(parse: Parse, where: ParseContext) -> Call | None:
    """For a sentence that is nothing but a sum or a conversion, so that no model and no thermostat gets it."""
    if not (all(map(_may_belong, parse.sentence.words)) and _are_built_in(where)):
        return None
    text = _without_courtesies(parse.sentence)
    if (call := _conversion(text, where)) and "to" in call.arguments:
        is_of_time = UNITS[call.arguments["to"].replace(" ", "_")].dimension == "time"  # "what day is the 22nd"
        return None if is_of_time and any(one.intent not in (NO_INTENT, CONVERT) for one in parse.clauses) else call
    call = _sum(text, where)
    return call if call and is_plainly_a_sum(call.arguments["expression"]) else _sum_of_an_amount(text)


def calculation_in_talk(parse: Parse, where: ParseContext) -> Resolution | None:
    """For a sentence that is on its way to a model, which would guess at the sum or the conversion in it."""
    if not _are_built_in(where):
        return None
    text = _without_courtesies(parse.sentence)
    roles = [tags for _, tags in lexicon("units").cut(parse.sentence.words)]
    if is_of_two_alike_units(text):
        if (call := _conversion(text, where)) and "to" in call.arguments:
            return understood(call)
        return _CANNOT_CONVERT if any("asks" in one and "unit" in then for one, then in pairwise(roles)) else None
    asks = any("asks" in tags for tags in roles) or cues_in(parse.sentence.words).has("how_to")
    call = _sum_within(text) if asks and names_an_operation(text) else None  # "1914-1918" names none
    return understood(call) if call and is_plainly_a_sum(call.arguments["expression"]) else None


def _are_built_in(where: ParseContext) -> bool:
    return all(one in where.catalog and not is_users_own(where.catalog[one]) for one in (CALCULATE, CONVERT))


def _may_belong(word: str) -> bool:
    """A quick look, since every sentence comes by here. The name of a device or a room does not."""
    return word in _known_words() or not word.isalpha() or bool(number_at([word], 0))


def _sum_within(text: str) -> Call | None:
    """The longest stretch that is a sum and leaves no number out, with at most one unit: "a third of 250 grams"."""
    sentence = sentence_of(text)
    numbers = [at for at, word in enumerate(sentence.words) if has_a_number(word)]
    if not numbers or units_named_in(text) > 1:
        return None
    first, end = numbers[0], numbers[-1] + 1
    starts = range(max(first - _MOST_AROUND, 0), first + 1)
    for start, stop in product(starts, range(min(end + _MOST_AROUND, len(sentence.words)), end - 1, -1)):
        if isinstance(sum_in(stretch := sentence.verbatim(start, stop)), Operation):
            is_cut_short = names_an_operation(sentence.without([(start, stop)]))
            return None if is_cut_short else Call(CALCULATE, {"expression": stretch})
    return None


def _sum_of_an_amount(text: str) -> Call | None:
    """For "double 175 grams", which is a sum but for its unit. Lengths of time are for timers."""
    sentence, units, end = sentence_of(text), list[tuple[int, int]](), 0
    for words, tags in lexicon("units").cut(sentence.words):
        end += len(words)
        if tags.get("unit") in UNITS and UNITS[tags["unit"]].dimension != "time":
            units.append((end - len(words), end))
    if not units:
        return None
    rest = sentence.without(units[:1])
    return Call(CALCULATE, {"expression": rest}) if isinstance(sum_in(rest), Operation) else None


@cache
def _known_words() -> frozenset[str]:
    courtesies = (phrase for phrase, tags in lexicon("words").tags.items() if not COURTESIES.isdisjoint(tags))
    listed = (phrase for file in ("sums", "units", "amounts") for phrase in lexicon(file).tags)
    return frozenset(" ".join((*courtesies, *listed)).split())


def _without_courtesies(sentence: Sentence) -> str:
    """Only those around it. The signs between the words stay."""
    if not (kept := kept_words(sentence.words)):
        return ""
    start = sentence.places[kept[0] - 1][1] if kept[0] else 0
    end = sentence.places[kept[-1] + 1][0] if kept[-1] + 1 < len(sentence.words) else None
    return sentence.text[start:end].strip(" ,.?!，。？！")


def _sum(text: str, where: ParseContext) -> Call | None:
    whole = going_on_from(result, text) if (result := _last_result(where)) else None
    readable = next((one for one in (whole, text) if one and sum_in(one) is not None), None)
    return Call(CALCULATE, {"expression": readable}) if readable else None


def _last_result(where: ParseContext) -> str | None:
    last = where.context.calls[-1] if where.context.calls else None
    if last and last.name == CALCULATE and (sum_ := sum_in(str(last.arguments.get("expression")))) is not None:
        with suppress(Refusal):
            value = value_of(sum_)
            is_short = isinstance(value, Fraction) and value.denominator < 1000
            return str(value) if is_short and not written(value, 10)[1] else written(value, 10)[0]
    return None


def _conversion(text: str, where: ParseContext) -> Call | None:
    last = next((call.arguments for call in where.context.calls[-1:] if call.name == CONVERT), {})
    unit = named(str(last.get("unit", "")), "unit")
    before = Conversion(Fraction(last["amount"]), unit, None, last.get("ingredient")) if unit else None
    if (found := conversion_in(text, before)) is None:
        return None
    amount = int(found.amount) if found.amount.denominator == 1 else float(found.amount)
    words = {"unit": found.unit, "to": found.to, "ingredient": found.ingredient}
    return Call(CONVERT, {"amount": amount} | {key: value.replace("_", " ") for key, value in words.items() if value})


def _by_chance(said: str) -> Call:
    words, table = tokens(said), lexicon("answers")
    if not (kinds := [tags["chance"] for _, tags in table.cut(words) if "chance" in tags]):
        raise Unresolved(talk("no_device"))
    arguments: dict[str, object] = {"kind": min(kinds)}  # "what number do I get if I roll a die"
    numbers, at = list[float](), 0
    while at < len(words):
        end, tags = (table.matches(words, at) or [(at, {})])[-1]
        number = (Fraction(tags["count"]), end) if "count" in tags else None if tags else amount_at(words, at, False)
        beside = [table.tags.get(word, {}) for word in (words[at - 1], *words[number[1] :][:1])] if number else []
        if number and ("before_sides" in beside[0] or any("after_sides" in one for one in beside[1:])):
            arguments["highest"] = tidy(float(number[0]))
        elif number:
            numbers.append(tidy(float(number[0])))
        at = number[1] if number else max(end, at + 1)
    if arguments["kind"] == "number":
        return Call("get_random", arguments | dict(zip(("highest", "lowest"), numbers[::-1], strict=False)))
    return Call("get_random", arguments | dict(zip(("count",), numbers[-1:], strict=False)))
