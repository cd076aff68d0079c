import pytest
from pydantic import TypeAdapter, ValidationError

from housecall_devices.settings import BrokerSettings, DeclaredDevice, DeclaredDevices, DiscoverySettings

LAMP = {"name": "Lamp", "kind": "light", "topic": "lamp/set"}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("pi.local", ("pi.local", 1883, False)),
        (" Pi.Local:1884 ", ("pi.local", 1884, False)),
        ("[::1]:1884", ("::1", 1884, False)),
        ("MQTTS://pi", ("pi", 8883, True)),
        ("pi:8883", ("pi", 8883, True)),
        ({"address": "pi", "tls": True}, ("pi", 8883, True)),
    ],
)
def test_broker_addresses(given, expected):
    broker = BrokerSettings.model_validate(given)
    assert (broker.host, broker.port, broker.uses_tls) == expected


def test_a_login_in_the_address_is_taken_out_of_it():
    broker = BrokerSettings.model_validate("mqtt://me:p%40ss@pi:1")
    assert (broker.username, broker.password.get_secret_value(), broker.port) == ("me", "p@ss", 1)
    assert "ss@" not in repr(broker)


@pytest.mark.parametrize("address", ["", "pi:port", "pi:99999", "http://pi", "my pi", "mqtt://me:s3cret/x@pi"])
def test_a_bad_address_says_how_to_write_it(address):
    with pytest.raises(ValidationError, match="HOST:PORT") as error:
        BrokerSettings.model_validate(address)
    assert "s3cret" not in str(error.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"topic": None}, "needs a topic"),
        ({"topic": "lamp/#"}, "cannot hold"),
        ({"kind": "lamp"}, "'light'"),
        ({"position": {}}, "a light has no position; it can have: power, brightness"),
        ({"brightness": {"scale": 0}}, "greater than 0"),
        ({"brightness": {"payload": "{{ value"}}, "bad template"),
        ({"brightness": {"payload": "{{ brightness }}"}}, "'brightness' is undefined"),
        ({"brightness": {"state": "{{ value }}"}}, "needs a state_topic"),
        ({"kind": "sensor"}, "needs a state_topic"),
        ({"kind": "select"}, "needs its options"),
        ({"kind": "mount", "turn": {}, "angle": {}}, "not both"),
        ({"kind": "mount", "angle": {"min": 200}}, "less than max"),
        ({"kind": "mount", "turn": {"left": "L"}}, "both left and right"),
    ],
)
def test_a_bad_declaration_says_what_is_wrong(change, message):
    with pytest.raises(ValidationError, match=message):
        DeclaredDevice.model_validate(LAMP | change)


def test_letter_case_and_spaces_do_not_matter():
    assert DeclaredDevice.model_validate(LAMP | {"kind": " Light", "name": "Lamp "}) == DeclaredDevice(**LAMP)


def test_a_name_can_be_used_once_in_each_room():
    validate = TypeAdapter(DeclaredDevices).validate_python
    assert len(validate([LAMP | {"room": "Hall"}, LAMP | {"room": "Den"}])) == 2
    with pytest.raises(ValidationError, match="duplicate device"):
        validate([LAMP, LAMP | {"name": "LAMP"}])


def test_discovery_takes_a_prefix_a_list_or_false():
    discovery = DiscoverySettings(homeassistant="ha/", zigbee2mqtt=["z1", "z2"], tasmota=False)
    assert (discovery.homeassistant, discovery.zigbee2mqtt, discovery.tasmota) == (("ha",), ("z1", "z2"), ())
