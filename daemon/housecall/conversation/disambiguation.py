"""Asks which of two sentences was said, or whether one was, and takes the answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from housecall.conversation.turn_state import TurnState
from housecall.languages.language import LANGUAGES, AnyOf, SpeakersLanguage, language_of, load_language, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import sentence_of, singular, tokens
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.exact_phrases import phrase_in


def disambiguate(state: TurnState) -> bool:
    """False if the turn is over. An answer that picks a sentence becomes that sentence."""
    request, asked = state.turn.request, state.before.choices
    if request.choices:
        return _ask(state, request.choices)
    if not asked:
        return True
    kind = phrase_in(sentence_of(request.text))
    if kind in ("no", "cancel"):
        state.say(phrase("turn.dropped"))
        return False
    if kind in ("yes", "okay", "pardon") and (len(asked) > 1 or kind == "pardon"):
        return _ask(state, asked)
    if chosen := asked[0] if kind in ("yes", "okay") else _chosen(request.text, asked):
        state.turn.request = replace(request, text=chosen)
    return True


def _ask(state: TurnState, choices: tuple[str, ...]) -> bool:
    SpeakersLanguage.spoken.set(language_of(tokens(choices[0]), LANGUAGES[0]))
    quoted = AnyOf(phrase("voice.choice", text=text.rstrip(".?!。？！")) for text in choices)
    state.say(phrase("voice.did_you_say", choices=quoted))
    state.left.choices = choices
    return False


def _chosen(answer: str, choices: Sequence[str]) -> str | None:
    """By its place, or by words that only it has."""
    said = without_courtesies(tokens(answer))
    telling = [word for word in said if word not in _around_a_choice()]
    ordinals = [tags.get("ordinal") for words, tags in lexicon("words").cut(said) if set(words) & set(telling)]
    if len(choices) > 1 and ordinals in (["1"], ["2"], ["-1"]):
        return choices[0 if ordinals == ["1"] else 1]
    fitting = [text for text in choices if set(map(singular, telling)) <= set(map(singular, tokens(text)))]
    return fitting[0] if telling and len(fitting) == 1 and len(choices) > 1 else None


@cache
def _around_a_choice() -> frozenset[str]:
    return frozenset(
        word for code in LANGUAGES for word in tokens(load_language(code).data("commands")["around_choice"])
    )
