import asyncio
import json
import stat
import tomllib
from contextlib import asynccontextmanager

import pytest
from typer.testing import CliRunner

from housecall import paths
from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.cli.main import commands
from housecall.conversation.turn import Request, Spoken
from housecall.evaluation.cases import read_cases
from housecall.frontends.local.client import socket_path
from housecall.frontends.local.server import LocalServer
from housecall.frontends.mcp.service import call_tool
from housecall.settings.root import Settings
from housecall.store.phrases import Learned, PhraseStore, StoredCall
from tests.support.daemon import ask_over_mqtt, housecall, run_daemon
from tests.support.houses import HOME
from tests.support.processes import eventually

SPOKEN = Spoken(("turn off the pantry lights", "turn of the country light"), 18.5, {"decoding": 240.0}, lambda: b"RIFF")


@pytest.fixture
def daemon(broker, obedient):
    @asynccontextmanager
    async def run(demo=False):
        settings = Settings.model_validate(tomllib.loads(HOME) | {"broker": broker.address, "history": {"audio": True}})
        async with open_house(settings) as house:
            settings = settings.model_copy(update={"demo": demo})
            async with open_assistant(settings, catalog_of(settings), house, is_daemon=True) as assistant:
                await house.switchboard.ready()
                serving = asyncio.create_task(
                    LocalServer(
                        socket_path(None), assistant, assistant.services, None if demo else settings.broker
                    ).run()
                )
                await eventually(socket_path(None).exists)
                yield assistant
                serving.cancel()
                await asyncio.wait([serving])

    return run


async def history(*args):
    return await asyncio.to_thread(CliRunner().invoke, commands, ["history", *map(str, args)])


async def test_row_28_after_a_failed_command_one_query_shows_transcript_candidates_reason_and_times(daemon, obedient):
    obedient.silent.add("pantry")
    async with daemon() as assistant:
        await assistant.answer(Request("turn on the ceiling light"))
        failed = await assistant.answer(Request("turn off the pantry light", spoken=SPOKEN))
        shown = (await history("--explain")).stdout
    assert (await history("--explain")).stdout == shown  # with no daemon
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert lines[0].endswith("spoken, Lounge, 18.5 dB above the noise, recorded")
    assert {
        "heard turn off the pantry light",
        "or else turn off the pantry lights",
        "turn of the country light",
        'calls turn_off_light {"device": "Pantry light"}',
        'sent home/pantry/set {"state": "OFF"}',
        'answers Pantry light: no answer {"power": true}',
        "reply Pantry light did not respond.",
    } <= set(lines)
    assert any(line.startswith("candidates") and "Pantry light" in line for line in lines)
    assert all(reason in shown for reason in failed.explanation)
    stages = [line.removeprefix("time ").split()[0] for line in lines if " ms" in line]
    assert stages == ["decoding", "waiting", "rules", "guard", "devices", "other", "total"]


async def test_listing_exporting_saving_and_clearing(daemon, tmp_path):
    async with daemon() as assistant:
        await assistant.answer(Request('turn on the "flurble"\x1b[2J', spoken=SPOKEN))
        await assistant.answer(Request("set the ceiling light to 30 percent", "Pantry"))
        await call_tool(assistant, "turn_off_light", {"device": "Ceiling light"}, None)
    listed = (await history()).stdout
    assert [line.split()[::3][:2] for line in listed.splitlines()][:2] == [["1", "missed"], ["2", "rules"]]
    assert "\x1b" not in listed + (await history(1)).stdout
    assert [turn["id"] for turn in json.loads((await history("--json", "-n", 2)).stdout)] == [3, 2]
    assert (await history("--missed", "--explain")).stdout.startswith("Turn 1: ")

    (cases := tmp_path / "cases.toml").write_text((await history(1, 2, "--export")).stdout)
    missed, dimmed = read_cases(cases).cases
    assert (missed.text, missed.area, missed.calls) == ('turn on the "flurble" [2J', "Lounge", ())
    assert (dimmed.area, 30 in dimmed.calls[0].arguments.values()) == ("Pantry", True)

    await history("--missed", "--audio", wav := tmp_path / "turn.wav")
    assert (wav.read_bytes(), stat.S_IMODE(wav.stat().st_mode)) == (b"RIFF", 0o600)
    for args, fault in {
        ("--export",): "no sentence",
        (9,): "no turn 9",
        (2, "--audio", tmp_path / "other.wav"): "no recording",
        (1, "--audio", cases): "Name a new file",
        ("--demo", "--clear"): "No demo is running",
    }.items():
        assert fault in str((await history(*args)).exception)
    for args in [(1, "--clear"), ("--missed", "--clear"), ("--export", "--clear"), (1, 2, "--audio", wav), ("-n", 0)]:
        assert (await history(*args)).exit_code == 2

    async with daemon(demo=True):
        refused = await history("--clear")
        assert "Stop it" in str(refused.exception)
        assert "running demo's turns" in (await history()).stderr
    assert len(json.loads((await history("--json")).stdout)) == 3
    await history("--clear")
    assert (await history("--json")).stdout == "[]\n"
    assert "No turns" in str((await history("--explain")).exception)
    paths.history_file(None).write_text("not a database" * 99)
    assert "Move it away" in str((await history()).exception)


async def test_what_is_exported_is_scored_as_right_by_eval(daemon, broker, home_file, tmp_path):
    said = ["turn off the ceiling light", "undo", "turn it off in an hour", "turn off the pantry light for an hour"]
    async with daemon() as assistant:
        assert all([(await assistant.answer(Request(text, conversation="one"))).calls for text in said])
    (cases := tmp_path / "cases.toml").write_text((await history(1, 2, 3, 4, "--export")).stdout)
    options = ["--cases", cases, "--config", home_file, "--broker", broker.address, "--no-model", "--json"]
    scored = await asyncio.to_thread(CliRunner().invoke, commands, ["eval", *map(str, options)])
    assert json.loads(scored.stdout)["models"][0]["served"]["right"] == len(said)


def test_a_real_daemon_writes_its_last_turns_when_it_is_stopped(broker, spy, home_file):
    with run_daemon("--config", home_file, "--broker", broker.address):
        spy.wait_for("housecall/status", timeout=120)
        ask_over_mqtt(spy, "turn on the flurble")
    (turn,) = json.loads(housecall("history", "--json").stdout)
    assert (turn["heard"], turn["missed"]) == ("turn on the flurble", True)


async def test_no_command_prints_a_control_or_bidirectional_character_raw(daemon):
    odd = "\x9b2J\u202e\x7f\u2066\U000e0041灯"
    calls = [StoredCall(name="turn_on_light", arguments={"device": odd})]
    PhraseStore(paths.phrases_file(paths.state_folder())).save([Learned(text=odd, calls=calls)])
    printed = {}
    async with daemon() as assistant:
        await assistant.answer(Request(f"turn on the {odd}", area=odd))
        for line in (
            *("history --json", "history", "history --explain", "history --export"),
            *("phrases --json", "phrases", f"ask --json {odd}", f"ask --explain {odd}"),
        ):
            printed[line] = (await asyncio.to_thread(CliRunner().invoke, commands, line.split())).stdout
            assert "灯" in printed[line] and printed[line].replace("\n", "").isprintable(), line
    assert json.loads(printed["history --json"])[0]["heard"] == f"turn on the {odd}"
    assert odd in str(tomllib.loads(printed["history --export"])["cases"][0]["area"])
