"""The real parser and home. Scores are scripted, to put a sentence just to one side of each rule."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from housecall.conversation.turn import Request
from housecall.hearing.commands import Sense
from housecall.hearing.recognisers import Confidence, Transcript
from housecall.hearing.second_look import Heard, SecondLook
from housecall.languages.language import LANGUAGES, load_language
from housecall.languages.text import tokens
from housecall.understanding.near_sentences import listed_in, near_sentences
from tests.corpus.bench import benches
from tests.corpus.setting import Setting
from tests.support.speech import spoken
from tests.understanding.homes import ROOMS, add_device, make_home

ON, OFF = "turn on the kettle", "turn off the kettle"  # it is off
LAMP_OFF = "turn off the reading lamp"


@pytest.fixture
async def bench_in():
    async with benches() as bench_for:

        async def open_bench(code="en"):
            home = make_home(code)
            add_device(home, "scene", "Red Alert", "Lounge")
            return await bench_for(Setting(code, next(iter(ROOMS[code])), frozenset({"no look-ups"}), home))

        yield open_bench


@pytest.fixture
async def look(bench_in):
    async def at(text, scores, confidence=Confidence.FAIR, close=(), code="en", **options):
        async def score(sentences):
            at.scored += sentences
            given = {tuple(tokens(one)): value for one, value in ({text: 0} | (scores or {})).items()}
            return None if scores is None else [given.get(tuple(tokens(one)), -30) for one in sentences]

        bench, at.scored = await bench_in(code), []
        second_look = SecondLook(bench.assistant.commands(bench.setting.area))
        return await second_look.at(Transcript(text, confidence, close, close), score, **options)

    return at


def outcome(heard):
    return heard.choices or heard.text


async def test_a_clear_command_is_not_scored(look):
    assert await look(ON, {}, Confidence.SURE, close=("Turn on the kettle.",)) == Heard(ON, is_settled=True)
    assert look.scored == []


async def test_a_near_command_is_taken_asked_about_or_left_by_how_far_it_trails(look):
    misheard = "turn off the weeding lamb"
    for behind, expected in [(-4, LAMP_OFF), (-6.5, (LAMP_OFF,)), (-9, misheard)]:
        assert outcome(await look(misheard, {LAMP_OFF: behind})) == expected
    assert outcome(await look(misheard, {LAMP_OFF: -3}, Confidence.CERTAIN)) == misheard


async def test_a_mended_command_meets_its_own_rivals(look):
    heard = await look("turn off the weeding lamb", {LAMP_OFF: -2, "turn off the den lamp": -2.5})
    assert heard.choices == (LAMP_OFF, "turn off the den lamp")


async def test_on_and_off_are_weighed_by_the_sound_and_the_house(look):
    for text, scores, expected in [
        (OFF, {ON: -0.3}, ON),
        (OFF, {ON: -2}, (ON, OFF)),
        (OFF, {ON: -6}, OFF),
        (ON, {OFF: 1}, ON),
        (ON, {OFF: 2}, (ON, OFF)),
    ]:
        assert outcome(await look(text, scores)) == expected


async def test_a_sure_transcript_that_would_change_nothing_is_looked_at_again(look):
    assert outcome(await look(OFF, {ON: -0.3}, Confidence.CERTAIN)) == ON


async def test_any_colour_is_a_rival(look):
    heard = await look("set the reading lamp to red", {"set the reading lamp to purple": -0.5})
    assert heard.choices == ("set the reading lamp to red", "set the reading lamp to purple")


async def test_what_was_not_asked_for_is_never_made_of_other_words(look):
    for text, command in [
        ("turn off the cellar lights", "turn off the lights"),
        ("turn off the cellar lights", "turn off all of the lights"),
        ("don't turn on the kettle", ON),
        ("turn on the kettle if it rains", ON),
        ("she said turn on the kettle", ON),
        ("guess", "yes"),
    ]:
        heard = await look(text, {command: 1}, close=(command,))
        assert heard.text == text
        assert command not in heard.choices


async def test_a_transcript_that_sounds_like_nothing_here_is_only_asked_about(look):
    heard = await look("for last bit's morning", {LAMP_OFF: 0}, Confidence.GUESS, close=(LAMP_OFF,))
    assert heard.choices == (LAMP_OFF,)


async def test_what_could_hardly_be_made_out_must_be_a_usual_command_with_a_name(look):
    for text, is_taken in [(LAMP_OFF, True), ("turn off the lights", False), ("kill that reading lamp", False)]:
        assert bool((await look(text, {}, Confidence.UNSURE)).choices) != is_taken, text


async def test_a_mere_guess_needs_a_command_that_is_all_but_certain(look):
    assert (await look("bed light", {"red alert": -3}, Confidence.GUESS)).choices == ("red alert",)


async def test_nonsense_that_the_parser_makes_sense_of_is_asked_about(look):
    for text in ("cut the carpet please", "Hey Ollie how do eyes start the robot vacuum cleaner."):
        assert (await look(text, {})).choices == (text,)
    assert outcome(await look("could you switch the kettle on for me", {})) == "could you switch the kettle on for me"


async def test_a_garbled_command_that_lost_its_room_does_not_work_the_nearest_device(look):
    garbled, meant = "sit, could you light some red?", "set kitchen lights to red"
    assert outcome(await look(garbled, {meant: 0})) == meant
    assert meant in (await look(garbled, {meant: -5})).choices


async def test_a_command_must_fit_better_than_with_a_dont_before_it(look):
    assert outcome(await look("turn on the cattle", {ON: -1})) == ON
    assert (await look("turn on the cattle", {ON: -1, f"don't {ON}": 3})).choices == (ON,)


async def test_a_word_that_was_heard_well_is_not_left_out_to_make_an_order(look):
    remark = "I turned off the reading lamp."
    assert (await look(remark, {LAMP_OFF: -1}, Confidence.SURE)).text == remark


async def test_what_a_doubtful_word_would_turn_into_something_else_is_never_done(look):
    for text, scores, confidence in [
        (ON, {f"don't {ON}": 0.5}, Confidence.FAIR),
        ("fire up the kettle", {"don't fire up the kettle": 3}, Confidence.FAIR),
        (f"don't {ON}", {f"please {ON}": 0}, Confidence.GUESS),
        ("I turned off the reading lamp.", {f"please {LAMP_OFF}": -1}, Confidence.SURE),
        ("Should I turn on the kettle?", {f"can you {ON}": -1}, Confidence.SURE),
        ("turn off desk lamp 3", {"turn off desk-lamp 2": -1}, Confidence.SURE),
        ("turn off the wall light", {"turn off the hall light": -4}, Confidence.SURE),
        ("turn off the [unk] light", {"turn off the hall light": -2}, Confidence.FAIR),
        (f"{LAMP_OFF} at ten", {f"{LAMP_OFF}s": -1}, Confidence.FAIR),
        ("lock the street door", {"unlock the street door": -0.3}, Confidence.CERTAIN),
    ]:
        heard = await look(text, scores, confidence)
        assert heard.choices or heard.text in ("", text), text
        assert heard.choices or not any(one.startswith("don't") for one in scores), text


async def test_numbers_that_differ_by_a_one_are_rivals(look):
    twenty, more = "空调调到二十度", "空调调到二十一度"
    assert set((await look(twenty, {more: 0.1}, close=(more,), code="zh")).choices) == {twenty, more}


async def test_a_tools_effect_goes_by_its_times_and_not_by_their_spelling(bench_in):
    read = (await bench_in()).assistant.commands("Lounge").read
    assert read("set an alarm for 7 am").effect == read("set an alarm for seven a.m.").effect != ()
    assert read("set an alarm for 7 am").effect != read("set an alarm for 7 pm").effect
    assert read("set a timer for 5 minutes").effect != read("set a timer for 5 hours").effect


async def test_a_name_within_another_word_is_no_name(bench_in):
    assert not (await bench_in()).assistant.commands("Lounge").read("suddenly dim the lights").has_a_name


async def test_a_singular_and_its_plural_are_never_the_two_choices(look):
    one, both = "turn off the lounge light", "turn off the lounge lights"
    assert outcome(await look("turn off the lunge lie", {one: -1, both: -1.2})) == one


async def test_marks_alone_are_no_words(look):
    assert await look("...", {}, close=(ON,)) == Heard("")


async def test_a_question_is_not_mended_into_an_oddly_worded_order(look):
    question, order = "why fire up that kettle?", "now fire up that kettle"
    assert (await look(question, {order: 1}, close=(order,))).text == question


async def test_talk_that_was_heard_well_is_not_scored(look):
    assert (await look("what is the capital of France?", {}, Confidence.SURE)).text == "what is the capital of France?"
    assert look.scored == []


async def test_a_scenes_bare_name_starts_it_whatever_its_words(bench_in):
    assert list((await (await bench_in()).say("red alert")).changes) == ["Red Alert"]


async def test_an_answer_is_never_mended(look):
    assert outcome(await look("turn off the weeding lamb", {LAMP_OFF: 0}, is_free=True)) == "turn off the weeding lamb"


async def test_a_yes_counts_only_where_nothing_else_came_close(look):
    assert (await look("Yes.", {}, close=("Yes?", "Yeah."))).text == "Yes."
    assert (await look("Yes.", {}, close=("House.",))).text == ""
    assert (await look("Yes.", {}, Confidence.GUESS)).text == ""


async def test_words_that_may_as_well_be_their_opposite_are_asked_about(look):
    assert (await look("turn it on", {}, close=("turn it off",))).choices == ("turn it on", "turn it off")


async def test_without_scores_a_likeness_is_only_asked_about(look):
    assert (await look("turn off the weeding lamp", None)).choices == (LAMP_OFF,)
    assert (await look(OFF, None)).choices == (ON, OFF)


async def test_chinese_is_mended_by_its_pinyin(look):
    assert outcome(await look("大概加时期", {"打开加湿器": -1}, code="zh")) == "打开加湿器"


async def test_whisper_finds_the_command_that_a_wrong_transcript_hid(bench_in, whisper):
    assistant = (await bench_in()).assistant
    transcription = whisper.begin(assistant.vocabulary())
    transcription.feed(spoken(0.2, "Hey Jarvis.", 0.2, "Turn off the reading lamp.", 0.2))
    transcription.decode("Hey Jarvis,")

    async def score(sentences):
        return transcription.scores("Hey Jarvis,", sentences)

    heard = await SecondLook(assistant.commands("Lounge")).at(
        Transcript("turn on the weeding lamb", Confidence.FAIR), score
    )
    assert outcome(heard) == LAMP_OFF


async def test_the_answer_to_which_was_said_runs_that_sentence(bench_in):
    two = ("turn on the kettle", "turn on the television")
    for choices, answer, worked in [
        (two, "the second one", ["Television"]),
        (two, "I said the kettle", ["Kettle"]),
        (two, "turn on the PC", ["PC"]),
        (two, "yes", []),
        (two, "not the kettle", []),
        (two[:1], "yes", ["Kettle"]),
        (two[:1], "no", []),
    ]:
        bench = await bench_in()
        asked = await bench.assistant.answer(Request(two[0], "Lounge", bench._conversation, choices=choices))
        assert (asked.expects_answer, asked.calls) == (True, [])
        assert asked.reply == "Did you say " + " or ".join(f"“{text}”" for text in choices) + "?"
        assert list((await bench.say(answer)).changes) == worked, answer


async def test_a_yes_to_what_was_said_is_no_yes_to_unlocking(bench_in):
    bench = await bench_in()
    await bench.assistant.answer(Request("x", "Lounge", bench._conversation, choices=("unlock the street door",)))
    step = await bench.say("yes")
    assert (step.changes, step.turn.reply) == ({}, "Shall I unlock Street Door?")


@pytest.mark.parametrize("code", LANGUAGES)
async def test_the_parser_reads_most_of_the_usual_wordings(bench_in, code):
    """One that it does not read is only wasted, so a retraining may lose a few."""
    bench, templates = await bench_in(code), load_language(code).data("commands")["templates"]
    read, senses = bench.assistant.commands(bench.setting.area).read, []
    for kind in ("light", "switch", "cover", "lock", "scene", "climate"):
        device = next(device for device in bench.home.devices if device.kind == kind)
        fillers = {
            "name": device.name,
            "room": device.room,
            "color": listed_in(load_language(code).data("commands")["color"])[0],
        }
        senses += [read(text.format(number=22, **fillers)).sense for text in listed_in(templates[kind])[::3]]
    assert senses.count(Sense.OTHER) < len(senses) / 5


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=30) | st.sampled_from(["set lamp {name} to 5", "开 1 号"]), max_size=3))
def test_any_transcript_gives_a_bounded_list_with_no_number_of_its_own(transcripts):
    near = near_sentences(transcripts, make_home("en"), ["good night"], "en")
    assert len(near) < 200
    assert not any("7" in text for text in near) or any("7" in "".join(tokens(text)) for text in transcripts)
