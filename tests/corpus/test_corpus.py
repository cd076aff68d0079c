import pytest

from tests.corpus.bench import benches
from tests.corpus.case import Case
from tests.corpus.scoring import MISSED, RIGHT, WRONG, score
from tests.corpus.topics import KNOWN_MISSES, TOPICS, is_a_new_failure

GRADED = {
    ("turn off the attic light", "turn_off_light(device=Attic Light)"): RIGHT,
    ("turn off the hall light", "turn_off_light(room=Hall)"): RIGHT,
    ("turn off the den lamp", "turn_off_light(room=Den)"): MISSED,
    ("turn off the den lights", "turn_off_light(device=Den Lamp)"): WRONG,
    ("den lamp to forty percent", "turn_on_light(brightness=30, device=Den Lamp)"): WRONG,
    ("kettle on", "nothing"): WRONG,
    ("kettle on", "as: television on"): WRONG,
    ("kettle on in ten minutes", "nothing"): WRONG,
    ("kettle on in ten minutes", "keeps: in 60s: turn on Kettle"): WRONG,
    ("louder", "nothing"): WRONG,
    ("what's the weather", "weather: -"): WRONG,
    ("is the kettle on", "get_state(device=PC, state=on)"): MISSED,
    ("who invented the kettle", "ask"): MISSED,
    ("hall light off → the den too", "instead: turn_off_light(room=Den)"): WRONG,
}


@pytest.mark.parametrize("topic", TOPICS)
async def test_nothing_is_wrong_or_newly_missed_and_dry_runs_agree(topic):
    async with benches() as bench_for:
        results = [await score(case, bench_for) for case in TOPICS[topic]()]
    failures = list(filter(is_a_new_failure, results))
    failures += [f"dry run | {r.case} | {r.disagreement} | {r.reply}" for r in results if r.disagreement]
    assert results
    assert not failures, "\n".join(map(str, failures))


async def test_the_grades_tell_too_little_from_too_much():
    async with benches() as bench_for:
        assert {pair: (await score(Case(*pair), bench_for)).grade for pair in GRADED} == GRADED


def test_each_known_miss_is_a_case():
    assert not KNOWN_MISSES - {str(case) for cases in TOPICS.values() for case in cases()}
