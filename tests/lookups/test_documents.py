import json
from contextlib import aclosing, closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall.languages.language import load_language
from housecall.lookups.documents.extraction import extracted
from housecall.lookups.documents.folder import explained
from housecall.lookups.documents.index import Index
from housecall.lookups.documents.library import DocumentLibrary
from housecall.lookups.documents.passages import passages
from housecall.lookups.documents.terms import terms_of
from tests.support.daemon import housecall_here
from tests.support.lookups import write_pdf

DISHWASHER = [
    "Dishwasher SMS46\nContents\nCleaning the filter 2\nError codes 3",
    "Cleaning the filter\nTwist the filter to the left and lift it out of the\nsump. Rinse it under running water.\n"
    "Adding salt\nFill the softener with 1 kg of dishwasher salt.",
    "Error codes\nE1 The door is open. Close it firmly.\nE-04 Water is leaking into the base. Turn off the tap.\n"
    "E41 The heater has failed.",
]
WASHER = """---
tags: home
---
# Washer

## Descaling
Run the **drum clean** programme with [citric acid](https://shop.example/acid).

## Faults
| Code | Meaning |
|---|---|
| E4 | The load is unbalanced |
| F21 | The pump is blocked |
"""
NOTES = """Wifi password: correct horse
Bin day: Thursday

The stopcock is under the sink.
"""
AIR = """# 清洁滤网

打开前面板，取出滤网，
用清水冲洗后晾干。

# 故障代码

E1：室内传感器故障。
E4：制冷剂不足，请联系售后。
"""


@pytest.fixture
def papers(tmp_path, empty_cache):
    (folder := tmp_path / "papers").mkdir()
    return folder


def settings(folder, more=""):
    return f'documents.folder = "{folder}"\n{more}'


async def reply(say, text):
    return (await say(text, None)).reply


async def test_questions_find_their_passage(talking, papers):
    write_pdf(papers / "SMS46.pdf", DISHWASHER)
    (papers / "washing_machine-manual.md").write_text(WASHER)
    (papers / "house notes.txt").write_text(NOTES)
    leak = "E-04 Water is leaking into the base. Turn off the tap. That is from the SMS46 document, page 3."
    wanted = {
        "what does error E4 on the dishwasher mean": leak,
        "my dishwasher shows e four what should i do": leak,
        "what does E4 mean on the washer": "E4, The load is unbalanced. That is from the washing machine manual.",
        "what is error f twenty one": "F21, The pump is blocked. That is from the washing machine manual.",
        "what does the dishwasher manual say about cleaning the filters": (
            "Cleaning the filter. Twist the filter to the left and lift it out of the sump. "
            "Rinse it under running water. That is from the SMS46 document, page 2."
        ),
        "how do I descale the washing machine?": (
            "Run the drum clean programme with citric acid. That is from the washing machine manual."
        ),
        "what's the wifi password": "Wifi password: correct horse. That is from the house notes.",
        "look up the stopcock": "The stopcock is under the sink. That is from the house notes.",
        "what does error E9 on the dishwasher mean": "I found nothing about that in the SMS46 document.",
        "what does the oven manual say about cleaning": "I found nothing about that in the documents.",
        'search my documents for "NEAR(a b)" OR x*': "I found nothing about that in the documents.",
    }
    async with talking(settings(papers)) as say:
        assert {text: await reply(say, text) for text in wanted} == wanted
        for text in ("who invented the dishwasher", "how do I clean a fish", "what is E4", "turn on the dishwasher"):
            assert (await say(text, None)).calls == []
        turn = await say("how much salt goes in the dishwasher")
    assert [source.location for source in turn.sources] == [f"{papers}/SMS46.pdf#page=2"]


async def test_in_chinese(talking, papers):
    (papers / "格力空调说明书.md").write_text(AIR, encoding="utf-8")
    async with talking(settings(papers, 'language = "zh"')) as say:
        for text in ("空调显示E4是什么意思", "查一下空调的 e 四 故障", "冷氣說明書上E4怎麼說"):
            assert (await say(text)).reply.startswith("E4：制冷剂不足，请联系售后。")
        assert (await say("空调的滤网怎么清洗")).reply.startswith("打开前面板，取出滤网，用清水冲洗后晾干。")
        assert (await say("空调保修多久")).reply == "格力空调说明书里没有找到相关内容。"


async def test_what_the_documents_answer_does_not_go_to_the_web(talking, papers, services):
    (papers / "notes.txt").write_text(NOTES)
    async with talking(settings(papers, f'search.url = "{services.url}"')) as say:
        assert "correct horse" in await reply(say, "look up the wifi password")
        await say("look up otters")
    assert services.asked("q") == ["otters"]


async def test_the_index_follows_the_folder(talking, papers, monkeypatch):
    monkeypatch.setattr("housecall.lookups.documents.tool.PATIENCE_S", None)
    async with talking(settings(papers)) as say:
        for day in ("Monday", "Friday"):
            (papers / "notes.txt").write_text(f"Bin day: {day}")
            assert day in await reply(say, "look up bin day")
        papers.rename(away := papers.with_name("away"))
        assert await reply(say, "look up bin day") == "I can't open the documents folder."
        (away / "notes.txt").unlink()
        away.rename(papers)
        assert await reply(say, "look up bin day") == "I found nothing about that in the documents."


async def test_a_bad_file_costs_one_log_line(talking, papers, caplog):
    (papers / "broken.pdf").write_bytes(b"%PDF-1.7\nnot really")
    with (papers / "huge.txt").open("wb") as huge:
        huge.truncate(60 << 20)
    (papers / "notes.txt").write_text(NOTES)
    for _ in range(2):
        async with talking(settings(papers)) as say:
            assert "Thursday" in await reply(say, "when is bin day")
    assert [record.getMessage() for record in caplog.records if "lookups" in record.name] == [
        f"{papers}/broken.pdf is left out of the documents: it is damaged, or no PDF.",
        f"{papers}/huge.txt is left out of the documents: it is larger than 50 MB.",
    ]


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("a.pdf", lambda path: write_pdf(path, ["Secret"], password="x"), "password"),
        ("a.pdf", lambda path: write_pdf(path, ["", ""]), "OCR"),
        ("a.txt", lambda path: path.write_text("滤网", encoding="gbk"), "UTF-8"),
        ("a.txt", lambda path: path.write_text("filter", encoding="utf-16-le"), "UTF-8"),
        ("a.md", lambda path: path.write_text("a" * 2_000_001), "split it"),
    ],
)
def test_the_cause_is_named(tmp_path, name, write, cause):
    write(tmp_path / name)
    why = explained(extracted(tmp_path / name)["fault"])
    assert cause in load_language("en").say(why)
    assert "请" in load_language("zh").say(why)


async def test_the_reply_names_a_file_that_cannot_be_read_and_why(talking, papers):
    (papers / "notes.txt").write_text(NOTES)
    (papers / "washer.md").write_text(WASHER)
    (papers / "dishwasher.txt").write_text("E4: Water at 70 °C is leaking.", encoding="cp1252")
    told = "I can't read dishwasher.txt: it is not UTF-8; save it as UTF-8."
    wanted = {
        "search my documents for error E4 on the dishwasher": told,
        "search my documents for the fuse box": f"I found nothing about that in the documents that I can read. {told}",
        "search my documents for error E9 on the washer": "I found nothing about that in the washer document.",
    }
    for _ in ("as the files are read", "from the index"):
        async with talking(settings(papers)) as say:
            assert {text: await reply(say, text) for text in wanted} == wanted
    (papers / "dishwasher.txt").write_text("E4: Water at 70 °C is leaking.", encoding="utf-8")
    async with talking(settings(papers)) as say:
        assert "leaking" in await reply(say, "search my documents for error E4 on the dishwasher")


async def test_of_several_such_files_the_likeliest_is_named_in_chinese(talking, papers):
    for name in ("保修卡.txt", "电费账单.txt"):
        (papers / name).write_text(AIR, encoding="gbk")
    async with talking(settings(papers, 'language = "zh"')) as say:
        said = await reply(say, "在文档里查一下电费")
    assert said == "有2个文件我读不了，其中有电费账单.txt：它不是 UTF-8 编码，请另存为 UTF-8。"


def test_doctor_names_such_a_file_and_why(papers):
    def finding():
        env = {"HOUSECALL_DOCUMENTS__FOLDER": str(papers)}
        done = housecall_here("doctor", "--json", "--demo", "--no-audio", "--no-model", env=env)
        return next((one["ok"], one["detail"]) for one in json.loads(done.stdout) if one["check"] == "documents")

    (papers / "空调.txt").write_text(AIR, encoding="gbk")
    assert finding() == (False, f"{papers}/空调.txt: it is not UTF-8; save it as UTF-8.")
    (papers / "空调.txt").write_text(AIR, encoding="utf-8")
    assert finding() == (True, f"1 read from {papers}")
    papers.rename(papers.with_name("away"))
    assert finding() == (False, f"The documents folder {papers} is not read: No such file or directory")


async def test_a_file_that_another_process_indexed_is_known_too(papers, empty_cache):
    (papers / "notes.txt").write_text(NOTES)
    async with aclosing(DocumentLibrary(papers, empty_cache, "en")) as daemons:
        await daemons.refresh(None)
        (papers / "washer.md").write_text(WASHER)
        async with aclosing(DocumentLibrary(papers, empty_cache, "en")) as doctors:
            await doctors.refresh(None)
        await daemons.refresh(None)
        assert [one.name for one in daemons.outlines] == ["notes.txt", "washer.md"]


def test_windows_files_read_the_same(tmp_path):
    (tmp_path / "a.md").write_text(WASHER)
    (tmp_path / "B.MD").write_text(WASHER, encoding="utf-8-sig", newline="\r\n")
    assert extracted(tmp_path / "B.MD") == extracted(tmp_path / "a.md")


async def test_a_damaged_index_is_set_aside_and_a_newer_one_left_alone(talking, papers, empty_cache):
    (papers / "notes.txt").write_text(NOTES)
    async with talking(settings(papers)):
        (index,) = empty_cache.glob("documents-v2-*")
    (newer := index.with_name(index.name.replace("v2", "v3"))).write_text("newer")
    index.write_text("damaged" * 100)
    async with talking(settings(papers)) as say:
        assert "Thursday" in await reply(say, "when is bin day")
    assert (newer.read_text(), index.with_suffix(".damaged").read_text()) == ("newer", "damaged" * 100)


@given(st.text(st.sampled_from("abE4 \n#|*:.-滤网。"), max_size=200), st.booleans())
def test_splitting_loses_no_letter(text, marks_headings):
    found = passages("start.\n" + text + "\nend.", 0, marks_headings)
    kept = "".join(part for one in found for part in (one.heading, *one.lines))
    body = [line for line in text.splitlines() if not (marks_headings and line.strip().startswith("#"))]
    assert set(filter(str.isalpha, "".join(body))) <= set(kept)


@given(st.text(max_size=40))
def test_any_text_is_a_valid_query_that_finds_itself(tmp_path_factory, text):
    with closing(Index(tmp_path_factory.getbasetemp() / "any.sqlite")) as index:
        index.put("a", "", "", "", [(0, "", "", " ".join(terms := terms_of(text)))])
        assert not terms or index.find(terms, ["a"])


def test_one_broken_page_does_not_cost_the_others(tmp_path):
    from pypdf import PdfWriter
    from pypdf.generic import NameObject

    write_pdf(path := tmp_path / "manual.pdf", DISHWASHER)
    writer = PdfWriter(path)
    writer.pages[1]["/Contents"].get_object()[NameObject("/Filter")] = NameObject("/Unheard")
    writer.write(path)
    assert {page for page, *_ in extracted(path)["passages"]} == {1, 3}


def test_the_longest_question_is_within_the_limits_of_fts5(tmp_path):
    terms = terms_of("".join(map(chr, range(0x4E00, 0x4E00 + 500))))
    with closing(Index(tmp_path / "index")) as index:
        index.put("a", "", "", "", [(0, "", "text", min(terms))])
        assert len(index.find(terms, [*map(str, range(999)), "a"])) == 1
