"""`python -m housecall.training.thresholds`: the parser's scores on the sentences that were kept aside."""

from collections.abc import Iterator
from dataclasses import dataclass

from housecall.languages.language import LANGUAGES, load_language
from housecall.training.generator import SentenceGenerator
from housecall.training.markup import Label, read_lines
from housecall.understanding.parser.features import read_sentence
from housecall.understanding.parser.intents import DEVICE_ORDERS, EXISTING_SCHEDULES, NEW_SCHEDULES, READING, STEPS
from housecall.understanding.parser.network import trained_network
from housecall.understanding.parser.parse import SpeechAct
from housecall.understanding.parser.parser import parse
from housecall.understanding.resolver.policy import score_of

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_CHANGING = (DEVICE_ORDERS | NEW_SCHEDULES | EXISTING_SCHEDULES) - READING
_ORDERS = (SpeechAct.ORDER, SpeechAct.CORRECTION)


@dataclass(frozen=True, slots=True)
class Trial:
    text: str
    wanted: list[object]
    found: list[object]
    score: float


def trials(code: str) -> Iterator[Trial]:
    """Each sentence as it was written, and with no punctuation, in a home that has none of its names."""
    language = load_language(code)
    generator, network = (
        SentenceGenerator(language, sorted(language.folder.glob("sentences/*.txt")), seed=0),
        trained_network(),
    )
    for line in read_lines(language.folder / "kept_aside.txt"):
        index = generator.enter_a_home()
        written = "".join(generator.text(template) + " " for _, template in line).strip()
        for text in (written, " ".join(read_sentence(written).words)):
            clauses = parse(read_sentence(text), index, network, code).clauses
            orders = [one for one in clauses if _effect(Label(one.act, one.intent))]
            scores = (score_of(one, lambda other, own=one.intent: _way(other) == _way(own)) for one in orders)  # type: ignore[misc]
            wanted = [_way(label.intent) for label, _ in line if _effect(label)]
            yield Trial(text, wanted, [_way(one.intent) for one in orders], min(scores, default=0))


def _effect(label: Label) -> bool:
    return label.act in _ORDERS and label.intent in _CHANGING


def _way(intent: str) -> object:
    """ "Up" and "brighter" come to the same, as do "on" and "set"."""
    return STEPS.get(intent) or ("set" if intent == "on" else "new" if intent in NEW_SCHEDULES else intent)


def main() -> None:
    for code in LANGUAGES:
        results = list(trials(code))
        orders = sum(bool(one.wanted) for one in results)
        print(
            f"{code}: {len(results)} sentences, of which {orders} order a change\nscore from   as labelled   otherwise"
        )
        for threshold in THRESHOLDS:
            taken = [one for one in results if one.found and one.score >= threshold]
            right = sum(one.found == one.wanted for one in taken)
            print(f"{threshold:10}   {right / orders:11.1%}   {len(taken) - right:9}")


if __name__ == "__main__":
    main()
