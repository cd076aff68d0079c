import os
import re
import subprocess
import tomllib

import numpy as np
import pytest

from housecall.app.assembly import lone_assistant
from housecall.cli.tune.saving import save_recogniser
from housecall.cli.tune.scores import Attempt, RecogniserScore, advice_on, best_of
from housecall.cli.tune.sentences import MOST, sentences_for
from housecall.cli.tune.takes import Take, take
from housecall.hearing.commands import Sense
from housecall.hearing.voice_detector import VoiceDetector
from housecall.settings.audio import SpeechSettings
from housecall.settings.root import Settings
from housecall.sound.samples import FRAME
from tests.support.daemon import COMMAND, housecall_here
from tests.support.processes import running
from tests.support.speech import pink_noise, spoken, whisper_model

HOME = """# Mine.
broker = "{broker}"
area = "Hall"
devices = [{{ name = "Kettle", kind = "switch", room = "Hall", topic = "home/kettle/set" }}]

[speech]
pause = 0.6  # I speak slowly
"""


def test_it_hears_commands_for_this_home_works_nothing_and_saves_the_best(sound, broker, spy, tmp_path):
    (file := tmp_path / "home.toml").write_text(HOME.format(broker=broker.address))
    (models := tmp_path / "cache/housecall/whisper").mkdir(parents=True)
    (models / "openai--whisper-base").symlink_to(whisper_model())
    (models / "openai--whisper-tiny").mkdir()
    (models / "openai--whisper-tiny/model.bin").write_bytes(b"cut off")
    env = {name: value for name, value in os.environ.items() if not name.startswith("HOUSECALL_SPEECH")}
    env |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "XDG_STATE_HOME": str(tmp_path)}
    output = ""
    with running([*COMMAND, "tune", "--save", "--config", file], env=env, stdout=subprocess.PIPE, text=True) as tuning:
        for line in tuning.stdout:
            output += line
            if asked := re.match(r"  \d of \d: (.+)", line):
                sound.play(spoken(0.5, asked[1]))
        assert tuning.wait() == 0, output
    assert "Turn on the Kettle." in output
    assert len(re.findall(r"right +[\d.]+ s", output)) >= 3, output
    assert re.search(r"whisper-tiny is damaged.*dB above the room's noise", output, re.DOTALL)
    assert spy.payloads("home/kettle/set") == []
    assert "# I speak slowly" in file.read_text()
    assert tomllib.loads(file.read_text())["speech"] == {"pause": 0.6, "engine": "whisper"}


def test_with_no_model_it_says_to_run_setup(tmp_path):
    done = housecall_here("tune", "--demo", env={"XDG_CACHE_HOME": tmp_path})
    assert (done.returncode, "housecall setup" in done.stderr) == (1, True)


@pytest.mark.parametrize("language", ["en", "zh"])
async def test_no_sentence_asks_for_what_is_so_already(language):
    settings = Settings(demo=True, language=language, model={"enabled": False}, chat={"enabled": False})
    async with lone_assistant(settings) as assistant:
        sentences = sentences_for(assistant.switchboard.home, assistant.language, commands := assistant.commands())
        assert len(sentences) == MOST
        assert {commands.read(text).sense for text in sentences} <= {Sense.CHANGES, Sense.READS}


class Played:
    def __init__(self, samples):
        self._frames = iter(samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME))

    async def frame(self):
        return next(self._frames)


async def test_a_take_has_the_level_of_the_voice_and_of_the_room():
    sound = spoken(3, "Open the door.", 2)
    taken = await take("", Played(sound + pink_noise(len(sound) / 16000, 0.003)), VoiceDetector())
    assert taken.noise_db == pytest.approx(-52, abs=4)
    assert taken.speech_db == pytest.approx(-22, abs=6)
    assert await take("", Played(pink_noise(12)), VoiceDetector()) is None


def scored(verdicts, seconds=0.5):
    return RecogniserScore(verdicts, SpeechSettings(), [Attempt("", one, seconds) for one in verdicts.split()])


@pytest.mark.parametrize(
    ("scores", "best"),
    [
        ([scored("right right WRONG"), scored("right missed asks")], 1),
        ([scored("right"), scored("right", 0.4)], 0),
        ([scored("right"), scored("right", 0.2)], 1),
    ],
)
def test_a_wrong_action_counts_most_and_the_one_in_use_stays_unless_beaten(scores, best):
    assert best_of(scores) is scores[best]


@pytest.mark.parametrize(
    ("levels", "verdict", "advice"),
    [
        ((-20, -50, 0), "right", ""),
        ((-5, -50, 0.05), "right", "clipped"),
        ((-55, -90, 0), "right", "faint"),
        ((-20, -28, 0), "right", "nearly as loud"),
        ((-20, -50, 0), "missed", "may ring"),
    ],
)
def test_advice_follows_the_levels(levels, verdict, advice):
    lines = advice_on([Take("", np.zeros(0), *levels)], scored(verdict))
    assert [advice in line for line in lines] == [True] * bool(advice)


@pytest.mark.parametrize(
    "before",
    [
        "",
        'speech.engine = "vosk"\nspeech.folder = "old"',
        '\ufeffspeech = { folder = "old" }\r\n',
        '[speech]\nmodel = "x"\n[wake]\n',
    ],
)
def test_the_choice_is_saved_however_the_file_is_written(tmp_path, before):
    (real := tmp_path / "real.toml").write_text(before, encoding="utf-8")
    real.chmod(0o640)
    (link := tmp_path / "link.toml").symlink_to(real)
    save_recogniser(SpeechSettings(engine="sherpa", model="a/b"), link)
    assert tomllib.loads(real.read_text())["speech"] == {"engine": "sherpa", "model": "a/b"}
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
