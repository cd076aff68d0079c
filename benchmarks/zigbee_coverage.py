"""How many of the devices in a Zigbee2MQTT `bridge/devices` message can be used, and why the rest cannot.

python benchmarks/zigbee_coverage.py FILE.json[.gz]
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

from housecall_devices.driver import Driver
from housecall_devices.protocols.zigbee2mqtt import Zigbee2Mqtt


def verdict(items):
    devices = [item.device for item in items if isinstance(item, Driver)]
    if any(ability.settable for device in devices for ability in device.abilities.values()):
        return "usable: can be controlled"
    if devices:
        return "usable: can be asked about"
    return f"{'error' if items[0].is_fault else 'not usable'}: {items[0].reason}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    announced = Zigbee2Mqtt("zigbee2mqtt").read("zigbee2mqtt/bridge/devices", data)
    counts = Counter(verdict(announcement.items) for announcement in announced if announcement.items)
    for text, count in (*counts.most_common(), ("in all", counts.total())):
        print(f"{count:6}  {text}")


if __name__ == "__main__":
    main()
