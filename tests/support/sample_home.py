"""One device of nearly every kind, with no broker behind them."""

from dataclasses import replace

from housecall_devices.device import Ability, Device, Kind, Trait
from housecall_devices.home import Home

FREE, PERCENT, READ = Ability(), Ability(minimum=0, maximum=100), Ability(settable=False, reported=True)
BULB = {
    Trait.POWER: FREE,
    Trait.BRIGHTNESS: PERCENT,
    Trait.COLOR: FREE,
    Trait.KELVIN: Ability(minimum=3000, maximum=6000),
}
COVER = {Trait.MOTION: FREE, Trait.POSITION: PERCENT}
POWER = {Trait.POWER: FREE}


def _climate(unit, minimum, maximum, step):
    target = Ability(minimum=minimum, maximum=maximum, step=step, unit=unit)
    return {Trait.TARGET: target, Trait.MODE: Ability(choices=("off", "heat", "cool")), Trait.TEMPERATURE: READ}


DEVICES = [
    (
        Device("d.bulb", "Bulb", Kind.LIGHT, BULB, "Den", ("big light",)),
        {"power": True, "brightness": 50, "kelvin": 3500},
    ),
    (Device("d.lamp", "Lamp", Kind.LIGHT, POWER, "Den"), {"power": False}),
    (Device("l.lamp", "Lamp", Kind.LIGHT, BULB, "Loft"), {}),
    (Device("d.pc", "PC", Kind.SWITCH, POWER, "Den"), {"power": True}),
    (Device("d.radio", "Radio", Kind.SWITCH, POWER, "Den", in_everything=True), {}),
    (
        Device("l.fan", "Fan", Kind.FAN, POWER | {Trait.SPEED: replace(PERCENT, step=33)}, "Loft"),
        {"power": True, "speed": 33},
    ),
    (Device("s.blind", "Blind", Kind.COVER, COVER, "Shed", device_class="blind"), {"position": 40}),
    (Device("s.door", "Roller", Kind.COVER, COVER, "Shed", device_class="garage"), {"position": 50}),
    (Device("s.gas", "Gas", Kind.VALVE, {Trait.POSITION: PERCENT}, "Shed", device_class="gas"), {"position": 0}),
    (Device("d.lock", "Den door", Kind.LOCK, {Trait.LOCKED: FREE}, "Den"), {"locked": True}),
    (Device("s.lock", "Shed door", Kind.LOCK, {Trait.LOCKED: FREE}, "Shed"), {"locked": False}),
    (
        Device("d.heat", "Radiator", Kind.CLIMATE, _climate("°C", 7, 30, 0.5), "Den"),
        {"mode": "heat", "target": 20, "temperature": 18.5},
    ),
    (
        Device("l.cool", "Cooler", Kind.CLIMATE, _climate("°F", 60, 90, 1), "Loft"),
        {"mode": "off", "target": 70, "temperature": 80},
    ),
    (Device("d.servo", "Servo", Kind.MOUNT, {Trait.ANGLE: Ability(minimum=0, maximum=180)}, "Den"), {}),
    (
        Device("l.window", "Skylight", Kind.BINARY_SENSOR, {Trait.VALUE: READ}, "Loft", device_class="window"),
        {"value": True},
    ),
    (
        Device("s.damp", "Damp", Kind.SENSOR, {Trait.VALUE: replace(READ, unit="%")}, "Shed", device_class="humidity"),
        {"value": 61.5},
    ),
]


def sample_home():
    home = Home([device for device, _ in DEVICES], floors={"Upstairs": ["Loft"]})
    for device, state in DEVICES:
        home.record(device.id, {Trait(name): value for name, value in state.items()})
    return home
