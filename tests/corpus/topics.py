"""Every case, by topic: the files, the manual's tables and the generated ones."""

import re
from functools import partial

from tests.corpus import generated
from tests.corpus.case import FOLDER, Case, lines_of, read_cases
from tests.corpus.scoring import MISSED, WRONG
from tests.schedules.household import language_of

DOCS = FOLDER.parents[1] / "docs"


def _rows(page, header):
    text = (DOCS / page).read_text(encoding="utf-8")
    tables = re.findall(rf"^\| {header} \|\n\|---\|---\|\n((?:\|.*\n)+)", text, re.MULTILINE)
    assert tables, f"{page} has no table {header}"
    return [row.removeprefix("| ").removesuffix(" |").split(" | ") for table in tables for row in table.splitlines()]


def manual():
    page = "what-you-can-say.md"
    for said, result in _rows(page, r"Said \| Result"):
        yield Case(said, result.strip("`"))
    for listed, result in _rows(page, r"Said \| Housecall's own volume, in percent"):
        arguments = "" if result == "Told" else f"{'by' if result[0] in '+-' else 'percent'}={int(result)}"
        yield from (Case(said, f"set_volume({arguments})") for said in listed.split(", "))
    for listed, result in _rows(page, r"Said on its own \| Does"):
        for said in listed.split(", "):
            start, cover = ("lower the left shade", "Left Shade") if language_of(said) == "en" else ("拉开纱帘", "纱帘")
            yield Case(f"{start} → {said}", "cancel" if result == "Only cancels" else f"stop_cover(device={cover})")


def manual_on_timers():
    for said, reply in _rows("timers.md", r"Said \| Reply"):
        # The reply tells what is scheduled, and what was switched on at once.
        started = re.match(r"(?:Turned on |已打开)(.+?)[.。]", reply)
        yield Case(said, f"reply: {reply} & may schedule" + (f" & changes: {started[1]}" if started else ""))


def manual_on_answers():
    return [Case(said, f"reply: {reply}") for said, reply in _rows("answers.md", r"Said \| Reply")]


def weather_as_vosk_writes_it():
    for case in read_cases(FOLDER / "cases" / "weather.txt"):
        if (plain := re.sub("[,.?!，。？！]", "", case.said.lower().replace("-", " "))) != case.said:
            yield Case(plain, case.wanted, case.setting)


TOPICS = {path.stem: partial(read_cases, path) for path in sorted((FOLDER / "cases").glob("*.txt"))} | {
    "weather_vosk": weather_as_vosk_writes_it,
    "manual": manual,
    "manual_timers": manual_on_timers,
    "manual_answers": manual_on_answers,
    "generated_restraints": generated.restraints,
    "generated_courtesies": generated.courtesies,
    "generated_wrappers": generated.wrappers,
    "generated_volumes": generated.volumes,
}
KNOWN_MISSES = set(lines_of(FOLDER / "known_misses.txt"))


def is_a_new_failure(result):
    return result.grade is WRONG or (result.grade is MISSED and str(result.case) not in KNOWN_MISSES)
