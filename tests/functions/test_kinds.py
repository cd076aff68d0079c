"""A kind's description names only what exists."""

from importlib.resources import files

import pytest

from housecall.functions.catalog import make_catalog
from housecall.functions.kinds import KINDS, Stops
from housecall.languages.language import LANGUAGES, load_language
from housecall.understanding.home.things import THINGS
from housecall.understanding.parser.intents import DEVICE_ORDERS
from housecall_devices.device import Kind


@pytest.mark.parametrize("kind", Kind)
def test_its_functions_and_words_exist(kind):
    described, catalog = KINDS[kind], make_catalog()
    setters = (*described.levels, *described.choices, *described.flags)
    assert all(setter.argument in catalog[setter.call].parameters for setter in setters)
    calls = [call for action in described.actions for call in (action.call, action.opposite) if call]
    calls += [f"turn_{way}_{described.switched_as}" for way in ("on", "off") if described.switched_as]
    calls += [*described.morning_calls, *[f"stop_{kind}"] * (described.stops is Stops.WHILE_MOVING)]
    assert all(catalog[call].kinds == (kind,) for call in calls)
    assert described.word is None or THINGS[described.word].every in (kind, None)
    intents = {*described.implied_by, *(intent for action in described.actions for intent in action.intents)}
    assert intents <= {*DEVICE_ORDERS, "fragment"}
    assert f"\n  {kind}: " in files("housecall").joinpath("frontends/web/static/icons.js").read_text()
    for language in map(load_language, LANGUAGES):
        assert f"kind.{kind}" in language.replies
        assert (f"help.{kind}" in language.replies) == described.is_in_help
        labels = {*(action.label for action in described.actions), *(setter.trait for setter in setters)}
        assert labels <= language.data("page")["controls"].keys()
