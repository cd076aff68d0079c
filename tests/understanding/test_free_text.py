import pytest

from tests.corpus.bench import benches
from tests.corpus.case import Case
from tests.corpus.setting import setting_of

KEPT = "Zoë owes Bob $3.50"


@pytest.mark.parametrize(
    ("said", "function", "argument", "text"),
    [
        (f"announce {KEPT}", "announce", "text", KEPT),
        (f"Announce {KEPT}.", "announce", "text", KEPT),
        (f"{KEPT} on the board", "announce", "text", KEPT),
        (f"remind me in ten minutes that {KEPT}", "set_reminder", "text", KEPT),
        ("search the web for C++ jobs in Malmö", "search_web", "query", "C++ jobs in Malmö"),
        ("十分钟后提醒我给Zoë打電話", "set_reminder", "text", "给Zoë打電話"),
    ],
)
async def test_free_text_keeps_its_letters_case_and_signs(said, function, argument, text):
    async with benches() as bench_for:
        bench = await bench_for(setting_of(Case(said, "", "with own functions")))
        turn = (await bench.say(said)).turn
    assert [(call.name, call.arguments.get(argument)) for call in turn.calls] == [(function, text)]
