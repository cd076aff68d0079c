import json

from housecall import paths
from tests.support.loudspeaker import add_speaker


async def test_it_sets_the_speaker_within_limits_and_is_stored(talking):
    async with talking() as say:
        assert "without a speaker" in (await say("louder")).reply
        speaker = add_speaker(say.assistant)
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
        speaker = add_speaker(say.assistant)
        assert "couldn't save" in (await say("quieter")).reply
    assert (speaker.volume, path.read_text()) == (80, '{"version": 2}')
