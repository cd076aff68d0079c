import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall import paths
from housecall.languages.language import load_language
from housecall.understanding.meaning import Act, Context
from housecall.understanding.volume import VolumeReader
from tests.understanding.homes import TALKS, Talk, add_device, talk_in

READERS = {code: VolumeReader(talk.rules, load_language(code), lambda: 60) for code, talk in TALKS.items()}


def volume_call(said):
    """The arguments that the last of these turns comes to, or None if it leaves the volume alone."""
    talk, context = talk_in(said), Context()
    for text in said.split(" → "):
        reading = READERS[talk.code].read(text, talk.area, context) or talk.rules.read(text, talk.area, context)
        context = reading.context
    calls = reading.meaning.calls if isinstance(reading.meaning, Act) else ()
    return next((call.arguments for call in calls if call.name == "set_volume"), None)


@pytest.mark.parametrize(
    ("said", "arguments"),
    [
        ("Louder!", {"by": 20}),
        ("could you speak up a bit, please", {"by": 10}),
        ("the volume is too high", {"by": -20}),
        ("turn your volume down by thirty", {"by": -30}),
        ("Volume down to 30%.", {"percent": 30}),
        ("volume five", {"percent": 50}),
        ("volume all the way up", {"percent": 100}),
        ("what's your volume", {}),
        ("quieter → a lot more", {"by": -40}),
        ("change the volume → up", {"by": 20}),
        ("louder → undo that", {"percent": 60}),
        ("turn on the television → speak up", {"by": 20}),
        ("大聲點", {"by": 10}),
        ("能小点声吗", {"by": -20}),
        ("声音好大", {"by": -20}),
        ("音量调到五十", {"percent": 50}),
        ("把音量调到三成", {"percent": 30}),
    ],
)
def test_requests(said, arguments):
    assert volume_call(said) == arguments


OTHERS = """turn the TV volume down | play it louder | set the chime volume to three | turn on the television → louder
set the chime volume to three → turn the volume up | don't speak louder | volume up tomorrow | is the volume up
volume up and down | what is volume | I need to speak up | my voice is too loud | softer | louder → dim the lights
电视声音小一点 | 别大声 | 声音大吗"""


@pytest.mark.parametrize("said", [said.strip() for said in OTHERS.replace("\n", "|").split("|")])
def test_what_is_no_request_for_the_assistants_own_volume(said):
    assert volume_call(said) is None


@given(st.integers(0, 200), st.sampled_from(["volume to {}%", "set your volume at {} percent", "音量调到百分之{}"]))
def test_every_percentage_reads_back(number, sentence):
    assert volume_call(sentence.format(number)) == {"percent": number}


@pytest.mark.parametrize("name", ["Doorbell Volume", "Camera Volume"])
def test_the_volume_is_never_a_devices_that_was_not_named(name):
    talk = Talk("en")
    talk.home.remove(next(device.id for device in talk.home.devices if device.name == "Chime Volume"))
    add_device(talk.home, "number", name, "Lounge")
    assert talk.changes("turn down the volume") == {}
    assert talk.changes(f"turn down the {name}").keys() == {name}


async def test_it_sets_the_speaker_within_limits_and_is_stored(talking):
    async with talking() as say:
        assert "without a speaker" in (await say("louder")).reply
        speaker = say.assistant.loudspeaker = SimpleNamespace(volume=100)
        assert "as loud as I go" in (await say("louder")).reply
        assert "out of range" in (await say("volume to 150")).reply
        assert "as quiet as I go" in (await say("volume to zero")).reply
        assert speaker.volume == 20
        assert (await say("speak up")).reply == "Volume 40 percent."
    assert json.loads((paths.state_folder() / "volume.json").read_text()) == {"version": 1, "percent": 40}


async def test_a_later_releases_file_is_left_alone_and_the_volume_still_changes(talking):
    paths.state_folder().mkdir(parents=True)
    (path := paths.state_folder() / "volume.json").write_text('{"version": 2}')
    async with talking() as say:
        speaker = say.assistant.loudspeaker = SimpleNamespace(volume=100)
        assert "couldn't save" in (await say("quieter")).reply
    assert (speaker.volume, path.read_text()) == (80, '{"version": 2}')
