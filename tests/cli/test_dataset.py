import json

import pytest

from housecall.errors import HousecallError
from housecall.evaluation.cases import read_cases
from housecall.evaluation.folder import DatasetFolder
from housecall.evaluation.recipe import recipe_for
from tests.support.daemon import ask_over_mqtt, housecall_here, run_daemon
from tests.support.houses import HOME
from tests.support.ollama import says

ROLES = {"human": "user", "gpt": "assistant"}


def without_nulls(value):
    return {k: without_nulls(v) for k, v in value.items() if v is not None} if isinstance(value, dict) else value


@pytest.mark.parametrize(
    ("base", "calling", "language"),
    [("Qwen/Qwen3-0.6B", "tools", "en"), ("HuggingFaceTB/SmolLM2-360M-Instruct", "schema", "zh")],
)
def test_the_prompts_are_those_that_a_daemon_sends(
    tmp_path, broker, spy, obedient, fake_ollama, base, calling, language
):
    fake_ollama.has(["completion", "tools"] if calling == "tools" else ["completion"])
    fake_ollama.on_tools = says("")
    (home := tmp_path / "home.toml").write_text(HOME.replace("model.enabled = false", ""))
    flags = "--config", home, "--broker", broker.address, "--language", language
    done = housecall_here("dataset", tmp_path / "out", "--size", 40, "--base", base, *flags)
    assert done.returncode == 0, done.stderr
    assert fake_ollama.requests == obedient.commands() == []

    register = json.loads((tmp_path / "out" / "dataset_info.json").read_text())
    rows = json.loads((tmp_path / "out" / register["housecall_held_out"]["file_name"]).read_text(encoding="utf-8"))
    cases = read_cases(tmp_path / "out" / "housecall_held_out.toml").cases
    assert len(rows) == len(cases) == 8
    with run_daemon(*flags, "--no-rules"):
        spy.wait_for("housecall/status")
        for case in cases:
            ask_over_mqtt(spy, case.text)
    for row, sent in zip(rows, fake_ollama.chats, strict=True):
        prompt = [("system", row["system"]), *((ROLES[t["from"]], t["value"]) for t in row["conversations"][:-1])]
        assert prompt == [(message["role"], message["content"]) for message in sent["messages"]]
        assert json.loads(row["tools"] or "[]") == [without_nulls(tool["function"]) for tool in sent.get("tools", [])]
    answers = {row["conversations"][-1]["from"] for row in rows}
    assert answers == ({"function_call", "gpt"} if calling == "tools" else {"gpt"})


def test_nothing_is_replaced_unasked_and_other_data_sets_stay_registered(tmp_path):
    (register := tmp_path / "dataset_info.json").write_text(mine := '{"mine": {"file_name": "mine.json"}}')
    done = housecall_here("dataset", tmp_path, "--demo")
    assert done.returncode == 1 and "--force" in done.stderr
    assert (list(tmp_path.iterdir()), register.read_text()) == ([register], mine)
    DatasetFolder(tmp_path, may_replace=True).write([], [], recipe_for("Qwen/Qwen3-0.6B", None), "en", for_ollama=True)
    assert list(json.loads(register.read_text())) == ["mine", "housecall_train", "housecall_held_out"]


def test_a_damaged_register_is_never_replaced(tmp_path):
    (tmp_path / "dataset_info.json").write_text('{"mine": ')
    with pytest.raises(HousecallError, match="Mend it"):
        DatasetFolder(tmp_path, may_replace=True)


@pytest.mark.parametrize(("base", "calling"), [("google/gemma-3-1b-it", None), ("SmolLM2-1.7B-Instruct", "tools")])
def test_no_recipe_is_given_that_would_train_on_another_rendering(base, calling):
    with pytest.raises(HousecallError, match=base):
        recipe_for(base, calling)
