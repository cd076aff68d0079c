"""Time from a typed request to its command, the daemon's memory, and the time of a whole `housecall ask`.

    python -m benchmarks.typed [--requests 400] [--asks 9] [--schedules 1000]

A real `housecall run --no-audio --no-model` serves on a private mosquitto. Use idle cores.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path

from benchmarks.large_home import HOUSECALL, ROOMS, announced, home, memory_mib, online, percentile_95, surroundings

SMALL, LARGE = 25, 1000
NAMES = {"en": ("Reading Lamp", ROOMS), "zh": ("阅读灯", ("客厅", "卧室", "厨房", "书房"))}
SENTENCES = {
    "en": (
        "turn on the reading lamp",
        "set the reading lamp to {} percent",
        "could you switch the reading lamp off please",
        "reading lamp on",
        "dim the reading lamp to {}%",
        "turn off the reading lamp",
    ),
    "zh": ("打开阅读灯", "把阅读灯调到百分之{}", "请帮我把阅读灯关掉", "阅读灯亮度调到{}", "关闭阅读灯"),
}
PAUSE_S = 0.01  # so that each request finds the daemon asleep, as a real one does


def requests(language, count):
    numbered = enumerate(islice(cycle(SENTENCES[language]), count))
    return [sentence.format(10 + number % 90) for number, sentence in numbered]


def store_schedules(client, count):
    for number in range(count):
        reply = client.ask(f"turn off the reading lamp in {60 + number} minutes")
        if reply["published"] or not reply["calls"]:
            raise SystemExit(f"a schedule was not stored: {reply['text']}")


def over_the_broker(count, size, language="en", rooms=1, schedules=0):
    """Median and 95th percentile in milliseconds, and the memory of a daemon afterwards."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        client = stack.enter_context(announced(home(size, (), *NAMES[language]), folder))
        names = [{"HOUSECALL_NAME": f"room{number}"} if number else {} for number in range(rooms)]
        daemons = [stack.enter_context(online(client, folder, "--language", language, **name))[0] for name in names]
        store_schedules(client, schedules)
        times = []
        for text in requests(language, count):
            time.sleep(PAUSE_S)
            times.append(client.time_a_request(text) * 1000)
        return statistics.median(times), percentile_95(times), memory_mib(daemons[0])


def whole_ask(count, with_daemon):
    """The median in seconds."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        client = stack.enter_context(announced(home(SMALL), folder))
        if with_daemon:
            stack.enter_context(online(client, folder))
        options = [] if with_daemon else ["--broker", client.address, "--no-model"]
        env = surroundings(folder) | {"HOUSECALL_BROKER": client.address}
        times = []
        for text in requests("en", count):
            started = time.perf_counter()
            printed = subprocess.check_output([HOUSECALL, "ask", "--json", *options, text], env=env)
            times.append(time.perf_counter() - started)
            if not json.loads(printed)["published"]:
                raise SystemExit(f"{text!r} came to no command: {printed.decode()}")
        return statistics.median(times)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--requests", type=int, default=400, help="for each row")
    parser.add_argument("--asks", type=int, default=9, help="runs of `housecall ask`")
    parser.add_argument("--schedules", type=int, default=1000, help="0 leaves that row out")
    args = parser.parse_args()

    rows = {
        f"{SMALL} devices": {"size": SMALL},
        f"{SMALL} devices, Chinese": {"size": SMALL, "language": "zh"},
        f"{SMALL} devices, two daemons": {"size": SMALL, "rooms": 2},
        f"{LARGE} devices": {"size": LARGE},
    }
    if args.schedules:
        rows[f"{LARGE} devices, {args.schedules} schedules"] = {"size": LARGE, "schedules": args.schedules}
    print(f"{'request to command':32}median (ms)  95th percentile (ms)  memory (MiB)")
    for label, row in rows.items():
        median, slow, memory = over_the_broker(args.requests, **row)
        print(f"{label:32}{median:11.2f}  {slow:20.2f}  {memory:12.1f}", flush=True)
    print(f"housecall ask, in its own process: median {whole_ask(args.asks, with_daemon=False):.2f} s")
    print(f"housecall ask, through a daemon:   median {whole_ask(args.asks, with_daemon=True):.2f} s")


if __name__ == "__main__":
    main()
