"""The training code on a toy. The real model is never trained here."""

import numpy as np
import pytest

from housecall.languages.language import load_language
from housecall.training.dataset import carriers
from housecall.training.examples import MarkedText, WrittenClause, example_of
from housecall.training.generator import SentenceGenerator
from housecall.training.markup import label_of
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.parser.features import features, read_sentence
from housecall.understanding.parser.network import Network
from housecall.understanding.parser.parse import Slot
from housecall.understanding.parser.parser import parse
from tests.understanding.homes import make_home

INDEX = HomeIndex(make_home("en"), [])
OPENINGS = {"on": "turn on the ", "off": "turn off the ", "negated.off": "do not turn off the "}
TARGETS = ("kettle", "den lamp", "television", "hall light", "tower fan")


def clause(label, target, before=""):
    pieces = [MarkedText(before + OPENINGS[label]), MarkedText(target, (Slot.TARGET, 0))]
    return WrittenClause(label_of(label), pieces)


def toy_examples():
    sentences = [[clause(label, target)] for label in OPENINGS for target in TARGETS]
    sentences += [[clause("on", "kettle"), clause("off", target, " and ")] for target in TARGETS]
    sentences += [[WrittenClause(label_of("remark"), [MarkedText("what a lovely day")])]] * 4
    return [example_of(clauses, INDEX, ()) for clauses in sentences] * 4


def train(path, seed, passes):
    from housecall.training.fitting import NetworkSize, Trainer, exported  # late, or every worker would load torch

    trainer = Trainer(examples := toy_examples(), NetworkSize(embedding=24, hidden=24))
    taggers = [trainer.fit(passes, own).eval() for own in (seed, seed + 1)]
    trainer.save(path, [*map(exported, taggers)], carriers(examples))
    return trainer, taggers


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    trainer, taggers = train(path := tmp_path_factory.mktemp("toy") / "weights.npz", seed=1, passes=100)
    return trainer, Network(path), taggers


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("turn on the attic light", [("order", "on", ["attic light"])]),
        ("turn off the kettle", [("order", "off", ["kettle"])]),
        ("do not turn off the reading lamp", [("negated", "off", ["reading lamp"])]),
        ("turn on the kettle and turn off the den lamp", [("order", "on", ["kettle"]), ("order", "off", ["den lamp"])]),
        ("what a lovely day", [("remark", "none", [])]),
    ],
)
def test_it_learns(toy, said, wanted):
    parsed = parse(read_sentence(said), INDEX, toy[1], "en")
    assert [(one.act, one.intent, [*map(parsed.quote, one.spans)]) for one in parsed.clauses] == wanted


@pytest.mark.parametrize("said", ["kettle", "turn off the lovely zorp and do not", "day on turn the den lamp a what"])
def test_numpy_gives_what_torch_does(toy, said):
    import torch

    trainer, network, taggers = toy
    tokens = features(read_sentence(said), INDEX)
    known = [[0, *(trainer._features.index(one) for one in token if one in trainer._features)] for token in tokens]
    rows = torch.tensor([[row + [-1] * (max(map(len, known)) - len(row))] for row in known])
    with torch.no_grad():
        logits = [tagger(rows, rows >= 0) for tagger in taggers]
    is_sure = all(head.softmax(-1).amax(-1).min() >= 0.99 for head in logits[0])
    for found, *each in zip(network.run(tokens), *logits[: 1 if is_sure else 2], strict=True):
        wanted = torch.stack(each).softmax(-1).mean(0)
        # The stored weights are rounded to 8 and 16 bits.
        np.testing.assert_allclose(np.log(found), wanted.log().numpy(), atol=0.1)


def test_one_seed_gives_one_set_of_weights(tmp_path):
    def weights(seed):
        train(path := tmp_path / "weights.npz", seed, passes=2)
        with np.load(path) as stored:
            return {name: array.tobytes() for name, array in stored.items()}

    assert weights(1) == weights(1) != weights(2)


def test_one_seed_gives_one_set_of_sentences_with_a_label_for_each_word(tmp_path):
    (path := tmp_path / "toy.txt").write_text("@on (turn|switch) on the <light>\n@set set the <light> to <percent>\n")

    def examples(seed):
        generator = SentenceGenerator(load_language("en"), [path], seed)
        return [generator.written() for _ in range(30)]

    assert (made := examples(1)) == examples(1) != examples(2)
    assert {label.intent for one in made for label in one.labels} >= {"on", "set"}
    assert all(len(one.words) == len(one.features) == len(one.labels) == len(one.tags) for one in made)
