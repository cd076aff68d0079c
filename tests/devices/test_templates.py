import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from housecall_devices.payload import Payload
from housecall_devices.templates import PayloadTemplate, Template, TemplateFault

STATE = b'{"state": "ON", "level": "7.26", "items": 3, "color": "1,2,3,4", "hex": "ff", "list": [{"a": 1}, {"a": 2}]}'


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{{ value_json.state }}", "ON"),
        ('{{ value_json["items"] }}', "3"),
        ("{{ value_json.missing }}", ""),
        ("{{ value_json.missing.deeper | lower }}", ""),
        ("{{ value_json.missing | is_defined }}", ""),
        ("{{ value_json.missing | float }}", ""),
        ("{{ value_json.missing | default('x') }}", "x"),
        ("{{ value_json.state | float(-1) }}", "-1"),
        ("{{ value_json.level | float | round(1) }}", "7.3"),
        ("{{ value_json.level | is_number }} {{ is_number('nan') }} {{ is_number(value_json.x) }}", "True False False"),
        ("{{ value_json.level | round }}", "7"),
        ("{{ value_json.hex | int(base=16) }}", "255"),
        ("{{ value_json.color.split(',')[0:2] | join(',') }}", "1,2"),
        ("{{ '%02x' | format(10) }}{{ '{:02d}'.format(7) }}", "0a07"),
        ("{% set v = {None: 'n', 'ON': 'y'} %}{{ v[value_json.state] }}{{ v.get('z', '!') }}", "y!"),
        ("{% if 'state' in value_json and value_json.x is defined %}a{% elif 1 %} b {% else %}c{% endif %}", "b"),
        ("{{ iif(value_json.state == 'ON', 'yes', 'no') }}", "yes"),
        ("{% for each in value_json.list %}{{ loop.index }}{{ each.a * 2 }}{% endfor %}", "1224"),
        ("{{ value_json.list | selectattr('a', 'eq', 2) | map(attribute='a') | first }}", "2"),
        ("{{ value_json.state | string | truncate(254, True, '', 0) }}", "ON"),
        ("{{ value_json.list[0] | tojson }}", '{"a": 1}'),
    ],
)
def test_templates_that_devices_use(source, expected):
    assert Payload(STATE).through(Template(source)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "{{ broken",
        "{{ 1 / 0 }}",
        "{{ 'ON' | float }}",
        "{{ ''.__class__.__mro__ }}",
        "{{ '{0.__class__}'.format(1) }}",
        "{% include 'x' %}",
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
        "{% for x in [1] recursive %}{{ loop([1]) }}{% endfor %}",
        "{% for a in range(999) %}{% for b in range(999) %}{% for c in range(999) %}" + "{% endfor %}" * 3,
        "{% set s = 'x' * 9000 %}{% for a in s %}{% for b in s %}{% endfor %}{% endfor %}",
        "{{ range(10 ** 9) | list }}",
        "{{ ([1] * 999) | sum('real.' * 999 ~ 'real') }}",
        "{{ ('x' * 16000) | select('in', [1] * 3000) | list }}",
        "{{ 9 ** 9 ** 9 }}",
        "{{ 'x' * 10 ** 10 }}",
        "{{ 'x'.center(10 ** 10) }}",
        "{{ 'x' | center(10 ** 10) }}",
        "{{ '%9999999999d' % 1 }}",
        "{{ '%000000000000009999999999d' % 1 }}",
        "{{ '%.9999999999f' | format(1) }}",
        "{{ '{:9999999999}'.format(1) }}",
        "{{ '1' | from_json(parse_int='{0.__class__}'.format) }}",
        "{{ max(['a', 'b'], key='{:999}'.format) }}",
        "{{ 1 | round(10 ** 9, 'ceil') }}",
        "{% set s = 'x' * 9000 %}{{ s | replace('', s) }}",
        "{% set s = 'x' * 9000 %}{{ s.join(s) }}",
        "{% set a = 'xx' %}" + "{% set a = a ~ a %}" * 60,
        "{% set a = [1] %}" + "{% set a = [a, a] %}" * 60 + "{{ a }}",
        "{% set a = 99 %}" + "{% set a = a * a %}" * 60,
        "{{ " + "(" * 2000 + "1" + ")" * 2000 + " }}",
        "{{ 'x' * 9000 }}" * 2,
        "x" * 9000,
    ],
    ids=lambda source: source[:40],
)
def test_a_template_that_fails_or_asks_too_much_is_a_fault(source):
    with pytest.raises(TemplateFault):
        Template(source).render()


@given(st.text(max_size=40))
@pytest.mark.parametrize(
    "source",
    [
        '{"say": "{{ value }}", "n": 1}',
        '{"say": {{ value }}, "n": 1}',
        '{"say": {{ value | tojson }}, "n": {{ 2 - 1 }}}',
        '{% if true %}{"say": "{{ value ~ "" }}", "n": 1}{% endif %}',
    ],
)
def test_text_put_into_json_stays_text(source, text):
    assert json.loads(PayloadTemplate(source).render(value=text)) == {"say": text, "n": 1}


def test_values_are_not_templates_themselves():
    assert PayloadTemplate("say {{ text }}").render(text="{{ 7 * 7 }}") == "say {{ 7 * 7 }}"


def test_booleans_are_written_as_json_in_json():
    source = '{"a": {{ on }}, "b": {{ "true" if on else "false" }}}'
    assert PayloadTemplate(source).render(on=True) == '{"a": true, "b": true}'


def test_a_misspelt_variable_is_a_fault_in_the_users_own_template():
    with pytest.raises(TemplateFault, match="valeu"):
        PayloadTemplate("{{ valeu }}").render(value=1)


PIECES = "{{ }} {% %} if else endif for x in endfor set = value range ( ) [ ] | join replace * ** ~ 9 'a' , . split"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
def test_any_source_renders_or_is_a_fault(source):
    for wrapped in (source, "{{ " + source + " }}"):
        try:
            text = Template(wrapped).render(value="1,2")
        except TemplateFault:
            continue
        assert isinstance(text, str)


def test_numbers_are_converted_as_home_assistant_does():
    assert (
        Template("{{ 21.3 | round(1, 'half') }} {{ 26 | int(base=16) }} {{ 'inf' | int(0) }}").render() == "21.5 26 0"
    )
