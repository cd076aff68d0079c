"""Start-up time and memory of a real daemon whose devices all come from a real Home Assistant.

python -m benchmarks.hub [--sizes 300 3000] [--runs 3]

Every entity is exposed, and has a device and a room. `scripts/test` installs that Home Assistant.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.large_home import ROOMS, memory_mib, surroundings
from tests.support.daemon import COMMAND
from tests.support.hub import hub_python, run_hub
from tests.support.processes import running

SORTS = (
    ("light", "on", {"supported_color_modes": ["color_temp", "xy"], "color_mode": "xy", "rgb_color": [255, 9, 9]}),
    ("switch", "off", {"device_class": "outlet"}),
    ("cover", "open", {"supported_features": 15, "current_position": 40}),
    ("sensor", "20.5", {"device_class": "temperature", "unit_of_measurement": "°C"}),
    ("binary_sensor", "off", {"device_class": "motion"}),
)


def furnish(hub, numbers):
    for number in numbers:
        (domain, state, attributes), room = SORTS[number % len(SORTS)], ROOMS[number // 10 % len(ROOMS)]
        device_id = hub.do("device", name=f"unit {number // 2}", area=room)
        attributes = attributes | {"friendly_name": f"{room} unit {number}"}
        hub.do("add", entity_id=f"{domain}.unit_{number}", state=state, attributes=attributes, device_id=device_id)


def measure(hub, folder):
    """From the start of the process until it answers, with every name indexed."""
    command = [*COMMAND, "run", "--homeassistant", hub.url, "--no-audio", "--no-model"]
    environment = surroundings(folder) | {"HOUSECALL_HOMEASSISTANT_TOKEN": hub.user_token}
    started = time.perf_counter()
    with running(command, env=environment, stderr=subprocess.PIPE, text=True) as daemon:
        for line in daemon.stderr:
            if "Online, with" in line:
                return int(line.split("with ")[1].split()[0]), time.perf_counter() - started, memory_mib(daemon)
            print(line, end="", file=sys.stderr)
    raise SystemExit("the daemon did not start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000], help="entities, beside its demo's")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of this many")
    options = parser.parse_args()
    if not (python := hub_python()):
        raise SystemExit("Home Assistant is not installed. scripts/test does that.")
    print("entities  devices found  ready (s)  memory (MiB)")
    with tempfile.TemporaryDirectory() as own, tempfile.TemporaryDirectory() as its, run_hub(python, its) as hub:
        sizes = sorted(options.sizes)
        for before, size in zip([0, *sizes], sizes, strict=False):
            furnish(hub, range(before, size))
            runs = [measure(hub, own) for _ in range(options.runs)]
            found, ready, memory = map(statistics.median, zip(*runs, strict=True))
            if found < size:
                raise SystemExit(f"only {found} of {size} were found")
            print(f"{size:8}  {found:13.0f}  {ready:9.2f}  {memory:12.1f}")


if __name__ == "__main__":
    main()
