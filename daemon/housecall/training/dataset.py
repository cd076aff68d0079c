"""All that the parser is trained on, in one language."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from housecall.languages.language import load_language
from housecall.languages.text import tokens
from housecall.training.examples import Example, MarkedText, WrittenClause
from housecall.training.generator import SentenceGenerator
from housecall.training.public import PublicSentences
from housecall.understanding.parser.intents import DEVICE_ORDERS, FOLLOW_UPS, VOLUME
from housecall.understanding.parser.parse import SpeechAct
from housecall.understanding.slots.cues import cues_in

_LONGEST = 48  # tokens
_SHARE_COMBINED = 0.35
_CHECKED = DEVICE_ORDERS | FOLLOW_UPS | VOLUME | {"set_reminder"}
_INTENTS_OF_A_GENERAL_WORD = 3
_OFTEN_SAID = ("on", "off", "set", "up", "down", "brighter", "dimmer", "clean", "list_schedules", "cancel_")


@dataclass(frozen=True, slots=True)
class DatasetRecipe:
    written: int  # sentences to make from the templates
    public: Path | None
    seed: int


def examples_in(code: str, recipe: DatasetRecipe) -> list[Example]:
    language = load_language(code)
    public = PublicSentences(recipe.public, language) if recipe.public else None
    talk = list(public.talk()) if public else []
    chat = [one.text for one in talk if one.label.act is SpeechAct.REMARK and _may_be_an_aside(one.text)]
    generator = SentenceGenerator(language, sorted(language.folder.glob("sentences/*.txt")), recipe.seed, chat)
    examples = [generator.written(generator.rng.random() < _SHARE_COMBINED) for _ in range(recipe.written)]
    for clauses in _public(public, talk, generator) if public else ():
        examples.append(generator.example(clauses, generator.enter_a_home()))
    return [example for example in examples if 0 < len(example.words) <= _LONGEST]


def carriers(examples: Sequence[Example]) -> list[str]:
    """The words that orders had outside their spans: any other there may be one that changes the meaning.

    A word that went with only a few intents is listed after each: "pick" is no word for turning a lamp up.
    """
    intents: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for word, label, tag in zip(example.words, example.labels, example.tags, strict=True):
            if tag == 0 and label.intent in _CHECKED and label.act in (SpeechAct.ORDER, SpeechAct.CORRECTION):
                intents[word].add(label.intent)
    general = [word for word, own in intents.items() if len(own) >= _INTENTS_OF_A_GENERAL_WORD]
    particular = [f"{intent} {word}" for word in intents.keys() - general for intent in intents[word]]
    return sorted([*general, *particular])


def _may_be_an_aside(text: str) -> bool:
    """It is short, and could not change what an order beside it means."""
    words = tokens(text)
    return len(words) <= 8 and not any(map(cues_in(words).has, ("negation", "reports", "action", "instead", "ponders")))


def _public(
    sentences: PublicSentences, talk: list[WrittenClause], generator: SentenceGenerator
) -> Iterator[list[WrittenClause]]:
    for clause in sentences.labelled():
        yield from [[clause]] * (4 if clause.label.intent.startswith(_OFTEN_SAID) else 1)
    generator.rng.shuffle(talk)
    while talk:  # people often say several sentences in a row
        run = [talk.pop() for _ in range(min(generator.rng.choice((1, 1, 1, 1, 2, 3)), len(talk)))]
        label = run[0].label if len(run) == 1 else replace(run[0].label, act=None)
        yield [replace(run[0], label=label, pieces=[MarkedText(" ".join(clause.text for clause in run))])]
