import pytest

from housecall import paths
from housecall.calls.call import Call
from housecall.conversation.dry_run import dry_run
from housecall.understanding.meaning import Context
from tests.support.switchboard import link_of
from tests.understanding.reader import shared_reader

ROUTINE = '[[routines]]\nphrases = ["lights out"]\nsteps = ["turn off the attic light"]'
SENTENCES = {
    "turn off the pantry light": "I would turn off Pantry light.",
    "lights out": "I would turn off Attic light.",
    "wibble wobble": "I would turn off Ceiling light.",
    "is the side door locked": "Side door is locked.",
    "turn left 400 degrees": "I would do nothing",
    "turn on the moon lamp": "I would do nothing",
    "turn off the freezer in an hour": "hour",
    "set a timer for ten minutes": "timer",
    "undo that": "earlier turn",
    "if the ceiling light is on, turn it off": "I would turn off Ceiling light.",
    "if the ceiling light is off, turn it on": "does not hold now",
    "unlock the side door": "I would ask for a yes, and then unlock Side door.",
    "if it is raining, turn off the freezer": "I would first look up",
    "check if it is raining and turn off the freezer": "I would first look up",
}


def stored():
    return {path: path.read_bytes() for path in paths.state_folder(None).rglob("*") if path.is_file()}


async def test_a_dry_run_changes_nothing_and_foretells_the_turn(talking, obedient):
    async with talking(ROUTINE) as say:
        dialogue, turns = say.assistant.dialogue, []
        await dialogue.decider.learned.learn("wibble wobble", [Call("turn_off_light", {"device": "Ceiling light"})])
        say.assistant.watchers.append(turns.append)
        before = stored()
        forecasts = {text: dry_run(dialogue, text, "Lounge", Context()) for text in SENTENCES}
        await link_of(dialogue.executor.switchboard).flush(30)
        assert (obedient.commands(), turns, stored()) == ([], [], before)

        for text, forecast in forecasts.items():
            assert SENTENCES[text] in " ".join(map(say.assistant.language.say, forecast.told))
        for text, forecast in list(forecasts.items())[:6]:
            made = (await say(text, conversation=None)).calls
            assert forecast.calls == made, text

        refused = await say("turn left 400 degrees", conversation=None)
        assert refused.explanation[-1] == f"guard: refused turn_left: {refused.reply}"
        assert refused.explanation[-1] in forecasts["turn left 400 degrees"].explanation


@pytest.mark.parametrize(
    ("code", "text", "name"),
    [
        ("en", "turn on the reading lamp", "reading lamp"),
        ("en", "could you switch the disco ball off please", "disco ball"),
        ("en", "make the moon brighter", "moon"),
        ("en", "set the sun to fifty percent", "sun"),
        ("en", "turn on the wibble in the attic", "wibble"),
        ("en", "turn on", ""),
        ("en", "", ""),
        ("zh", "打开小太阳", "小太阳"),
        ("zh", "把月亮灯调到百分之五十", "月亮灯"),
    ],
)
def test_the_name_in_a_missed_sentence(code, text, name):
    assert shared_reader(code).interpreter.name_in(text) == name
