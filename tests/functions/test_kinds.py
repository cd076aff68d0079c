"""A kind's description names only what exists."""

import pytest

from housecall.functions.catalog import make_catalog
from housecall.functions.kinds import KINDS
from housecall.languages.language import LANGUAGES, load_language
from housecall.understanding.home.things import THINGS
from housecall_devices.device import Kind


@pytest.mark.parametrize("kind", Kind)
def test_its_functions_and_words_exist(kind):
    described, catalog = KINDS[kind], make_catalog()
    setters = (*described.levels, *described.choices, *described.flags)
    assert all(setter.argument in catalog[setter.call].parameters for setter in setters)
    calls = [call for deed in described.deeds for call in (deed.call, deed.opposite) if call]
    calls += [f"turn_{way}_{described.switched_as}" for way in ("on", "off") if described.switched_as]
    assert all(catalog[call].kinds == (kind,) for call in calls)
    assert described.word is None or THINGS[described.word].every in (kind, None)
    for language in map(load_language, LANGUAGES):
        assert f"kind.{kind}" in language.replies
        labels = {*(deed.label for deed in described.deeds), *(setter.trait for setter in setters)}
        assert labels <= language.data("page")["controls"].keys()
