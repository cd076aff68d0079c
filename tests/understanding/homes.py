"""Two homes to talk to."""

from housecall.music.backend import ABILITIES
from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.home import Home

_ANY, _PERCENT, _READ = Ability(reported=True), Ability(minimum=0, maximum=100), Ability(settable=False, reported=True)
_KINDS = {
    "light": (
        {Trait.POWER: _ANY, Trait.BRIGHTNESS: _PERCENT, Trait.COLOR: _ANY, Trait.KELVIN: _ANY},
        {Trait.POWER: True, Trait.BRIGHTNESS: 50},
    ),
    "switch": ({Trait.POWER: _ANY}, {Trait.POWER: False}),
    "fan": (
        {
            Trait.POWER: _ANY,
            Trait.SPEED: Ability(minimum=0, maximum=100, step=25),
            Trait.PRESET: Ability(choices=("Sleep", "Natural Wind")),
            Trait.OSCILLATION: _ANY,
        },
        {Trait.POWER: True, Trait.SPEED: 50},
    ),
    "cover": ({Trait.MOTION: _ANY, Trait.POSITION: _PERCENT, Trait.TILT: _PERCENT}, {Trait.POSITION: 40}),
    "valve": ({Trait.MOTION: _ANY}, {}),
    "lock": ({Trait.LOCKED: _ANY}, {Trait.LOCKED: True}),
    "climate": (
        {
            Trait.MODE: Ability(choices=("off", "heat", "cool")),
            Trait.TARGET: Ability(minimum=5, maximum=35, step=0.5, unit="°C"),
            Trait.TEMPERATURE: _READ,
        },
        {Trait.MODE: "heat", Trait.TARGET: 20},
    ),
    "vacuum": ({Trait.ACTIVITY: _ANY}, {}),
    "scene": ({Trait.TRIGGER: _ANY}, {}),
    "button": ({Trait.TRIGGER: _ANY}, {}),
    "number": ({Trait.VALUE: Ability(minimum=0, maximum=10, step=1)}, {Trait.VALUE: 4}),
    "select": ({Trait.VALUE: Ability(choices=("Eco", "Quick Wash", "off"))}, {}),
    "sensor": ({Trait.VALUE: _READ}, {Trait.VALUE: 21}),
    "binary_sensor": ({Trait.VALUE: _READ}, {Trait.VALUE: False}),
    "mount": ({Trait.ANGLE: Ability(minimum=-180, maximum=180)}, {Trait.ANGLE: 0}),
    "player": (ABILITIES, {Trait.PLAYBACK: "stopped", Trait.VOLUME: 40}),
    "screen": ({Trait.URL: _ANY}, {}),
}
# Room: kind, name and perhaps class of each device. The microphone is in the first room.
ROOMS = {
    "en": {
        "Lounge": "light Lounge Spots; light Reading Lamp; switch Television; cover Left Shade /shade; "
        "cover Right Shade /shade; vacuum Dusty; scene Film Time; mount Stand; screen Screen",
        "Kitchen": "light Island Pendants; switch Kettle; switch Espresso Machine; switch kitchen_wall_switch left; "
        "switch kitchen_wall_switch right; select Dishwasher Program; binary_sensor Patio Window /window",
        "Study": "light Desk-Lamp 1; light Desk-Lamp 2; switch PC; climate Study Radiator",
        "Den": "light Den Lamp; light Den Ceiling; fan Tower Fan",
        "Guest Room": "light Bed and Bath; light Lamp; sensor Guest Room Temperature /temperature",
        "Attic": "light Attic Light; light Lamp",
        "Hall": "light Hall Light; lock Street Door; button Chime; number Chime Volume",
        "Garden": "valve Sprinklers; cover Driveway Gate /gate; lock Shed Door",
    },
    "zh": {
        "客厅": "light 客厅灯; light 落地灯; cover 纱帘 /curtain; climate 立式空调; switch 电视机; vacuum 小白; "
        "scene 观影模式; mount 云台; screen 屏幕",
        "卧室": "light 卧室台灯; light 卧室主灯; fan 电风扇; switch 加湿器; sensor 卧室湿度 /humidity",
        "书房": "light Yeelight灯带; switch 1号插座 /outlet; switch 2号插座 /outlet",
        "阳台": "light 阳台灯",
        "玄关": "lock 入户门",
    },
}
FLOORS = {"en": {"Upstairs": ["Attic", "Guest Room"]}, "zh": {}}


def make_home(code):
    home = Home(floors=FLOORS[code])
    for room, listed in ROOMS[code].items():
        for entry in listed.split("; "):
            entry, _, device_class = entry.partition(" /")
            kind, _, name = entry.partition(" ")
            add_device(home, kind, name, room, device_class or None)
    return home


def add_device(home, kind, name, room, device_class=None):
    abilities, state = _KINDS[kind]
    device = Device(f"id{home.revision}", name, Kind(kind), abilities, room, device_class=device_class)
    home.put(device)
    home.record(device.id, state)
    return device
