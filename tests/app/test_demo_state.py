"""Nothing that is done in the demo reaches the real home's stored data, nor the other way."""

import json

from typer.testing import CliRunner

from housecall import paths
from housecall.cli.main import commands
from housecall.frontends.local.client import ask_daemon
from housecall.store.phrases import Learned, PhraseStore, StoredCall
from tests.support.daemon import run_daemon
from tests.support.processes import wait_until


def phrases_in(folder):
    return [learned.text for learned in PhraseStore(paths.phrases_file(folder)).phrases]


def test_the_demo_has_its_own_phrases_volume_and_mute():
    real, demo = paths.state_folder(), paths.state_folder() / "demo"
    calls = [StoredCall(name="turn_off_light", arguments={"device": "Kitchen Light"})]
    PhraseStore(paths.phrases_file(real)).save([Learned(text="wibble wobble", calls=calls)])
    PhraseStore(paths.phrases_file(demo)).save([Learned(text="flim flam", calls=calls)])
    paths.volume_file(real).write_text("damaged")
    (real / "muted").touch()

    def forget_all(*flags):
        return json.loads(CliRunner().invoke(commands, ["phrases", "--forget-all", "--json", *flags]).stdout)

    def acts_on(text):
        return bool(wait_until(lambda: ask_daemon(None, {"ask": text, "area": None}), timeout=120)["published"])

    with run_daemon("--demo", "--no-audio", "--no-model") as daemon:
        assert (acts_on("wibble wobble"), acts_on("flim flam")) == (False, True)
        assert "is muted" not in daemon.output()
        assert "volume.json" not in daemon.output()
        assert forget_all() == {"forgotten": 1}
        assert (phrases_in(real), phrases_in(demo)) == ([], ["flim flam"])
        assert forget_all("--demo") == {"forgotten": 1}
        assert not acts_on("flim flam")
