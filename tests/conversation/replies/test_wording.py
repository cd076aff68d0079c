from string import Formatter

import pytest

from housecall.conversation.execution.reversal import reversal
from housecall.conversation.replies.reports import report
from housecall.functions.lights import COLORS
from housecall.languages.language import load_language
from housecall_devices.device import Kind, Trait
from housecall_devices.orders import Order, Outcome, Status
from tests.support.sample_home import sample_home

HOME, ENGLISH, CHINESE = sample_home(), load_language("en"), load_language("zh")


def outcome(device_id, status=Status.DONE, **change):
    return Outcome(Order(HOME.get(device_id), {Trait(name): value for name, value in change.items()}), status, {}, {})


def spoken(*outcomes, language=ENGLISH):
    return language.say_all(report(outcomes))


def test_both_languages_have_the_same_replies_with_the_same_blanks():
    def blanks(language):
        return {
            key: {name for _, name, *_ in Formatter().parse(text) if name} for key, text in language.replies.items()
        }

    assert blanks(ENGLISH) == blanks(CHINESE)


def test_every_kind_trait_and_colour_has_a_word():
    tables = {"kind": Kind, "trait": Trait, "color": COLORS}
    assert {f"{table}.{name}" for table, names in tables.items() for name in names} <= ENGLISH.replies.keys()


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (Status.DONE, "Closed Blind."),
        (Status.UNDERWAY, "Blind is closing."),
        (Status.UNCONFIRMED, "I sent the command to close Blind, but I can't confirm it."),
        (Status.NO_ANSWER, "Blind did not respond."),
        (Status.DIFFERENT, "Blind responded, but did not do it."),
        (Status.OFFLINE, "Blind is offline."),
        (Status.NOT_SENT, "I couldn't send that to Blind."),
    ],
)
def test_only_what_was_confirmed_is_told_as_done(status, expected):
    assert spoken(outcome("s.blind", status, motion="close")) == expected


def test_devices_are_grouped_and_failures_named():
    told = spoken(
        outcome("d.lamp", power=False),
        outcome("l.lamp", power=False),
        outcome("d.bulb", power=True, brightness=60.0, color=(250, 5, 5)),
        outcome("d.pc", Status.NO_ANSWER, power=False),
    )
    assert told == "Turned off Lamp in Den and Lamp in Loft, and set Bulb to 60 percent and red. PC did not respond."


def test_chinese_reads_naturally():
    assert spoken(outcome("d.bulb", power=True, brightness=80), language=CHINESE) == "已把Bulb调到亮度百分之80。"


@pytest.mark.parametrize(
    ("done", "before", "expected"),
    [
        (outcome("d.bulb", power=False), {"power": True, "brightness": 50}, [{"power": True}]),
        (
            outcome("d.bulb", power=True, color=(255, 0, 0)),
            {"power": True, "kelvin": 3500},
            [{"power": True, "kelvin": 3500}],
        ),
        (
            outcome("d.bulb", power=True, brightness=90),
            {"power": False, "brightness": 50},
            [{"power": True, "brightness": 50}, {"power": False}],
        ),
        (outcome("s.blind", motion="open"), {"position": 40}, [{"position": 40}]),
        (outcome("d.servo", turn=-30), {}, [{"turn": 30}]),
        (outcome("d.bulb", power=False), {}, []),
        (outcome("d.bulb", Status.OFFLINE, power=False), {"power": True}, []),
    ],
)
def test_a_reversal_restores_what_was_known(done, before, expected):
    assert [order.change for order in reversal([done], {done.order.device.id: before})] == expected
