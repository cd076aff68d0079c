"""Typed turns and sound at once, while faults are forced in turn. Ends with status 1 if anything is amiss.

    python -m benchmarks.soak [--turns 100000] [--minutes 30] [--rounds 6] [--logs FOLDER]

Two real daemons share a private mosquitto. The kitchen's listens on a private PulseAudio and lives throughout; the
study's is cut off and killed. Ollama is faked at the wire. Each round forces every fault once. Turns and minutes are
least amounts: both go on until the last round is over. `--minutes 0` needs no sound.

A request must get one reply, unless it was under way when the broker or a room was killed or cut off; then at most one.
"""

import argparse
import itertools
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from subprocess import CalledProcessError

import psutil

from benchmarks.large_home import HOUSECALL, surroundings
from benchmarks.soak_ledger import ROOMS, Ledger
from tests.support.faults import Cable, frozen, ten_times_slower
from tests.support.mosquitto import Mosquitto
from tests.support.ollama import HANG, HANG_UP, FakeOllama, says, text_line
from tests.support.processes import running, wait_until
from tests.support.pulse import SoundServer
from tests.support.speech import spoken, whisper_env

AT_ONCE = 8
PATIENCE_S = 120
MOST_GROWTH = {"memory (MiB)": 15, "threads": 2, "open files": 2}


class House:
    def __init__(self, stack, logs, with_sound):
        self._stack, self._logs = stack, logs
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.broker = stack.enter_context(Mosquitto(self._folder))
        self.cable = stack.enter_context(Cable(self.broker.port))
        self.sound = stack.enter_context(SoundServer()) if with_sound else None
        self.ollama, self.ledger = FakeOllama(), Ledger(self.broker.port)
        self.ollama.start()
        stack.callback(self.ledger.close)
        hearing = self.sound.env | whisper_env() if self.sound else {"HOUSECALL_AUDIO": "false"}
        self.kitchen = self._start("kitchen", self.broker.address, hearing)
        self.start_study()
        self.wait_until_well()

    def start_study(self):
        self.study = self._start("study", self.cable.address, {"HOUSECALL_AUDIO": "false"})

    def wait_until_well(self):
        def is_well(room):
            return self.ledger.statuses.get(room) == "online" and (self.ledger.healths.get(room) or {}).get("ok")

        wait_until(lambda: all(map(is_well, ROOMS)), PATIENCE_S)

    def wait_for_fault(self, part):
        wait_until(lambda: part in self.ledger.healths["kitchen"]["faults"], PATIENCE_S)

    def _start(self, name, broker, env):
        env = env | {"HOUSECALL_NAME": name, "OLLAMA_HOST": self.ollama.address}
        env |= {"HOUSECALL_MODEL__ENABLED": "false", "HOUSECALL_CHAT__TIMEOUT": "3"}
        log = self._stack.enter_context((self._logs / f"{name}.log").open("a"))
        command = [HOUSECALL, "run", "--broker", broker]
        return self._stack.enter_context(running(command, env=surroundings(self._folder) | env, stdout=log, stderr=log))


def broker_restarts(house):
    house.ledger.is_broken = True
    house.broker.process.kill()
    house.ledger.excuse_what_is_under_way()
    house.broker.stop()
    time.sleep(1)
    house.ledger.statuses.clear()
    house.broker.start()
    house.wait_until_well()
    house.ledger.is_broken = False


def a_room_is_cut_off(house):
    with house.cable.unplugged():
        house.ledger.excuse_what_is_under_way()
        house.ledger.statuses.pop("study")
        time.sleep(10)


def a_room_is_killed(house):
    house.study.kill()
    house.study.wait()
    house.ledger.excuse_what_is_under_way()
    wait_until(lambda: house.ledger.statuses["study"] == "offline", PATIENCE_S)
    house.start_study()


def a_room_freezes(house):
    with frozen(house.kitchen):
        time.sleep(3)


def the_machine_is_slow(house):
    with ten_times_slower(house.kitchen):
        time.sleep(5)


def a_thousand_requests_arrive(house):
    for _ in range(1000):
        house.ledger.ask()
    wait_until(lambda: len(house.ledger.open) <= AT_ONCE, PATIENCE_S)


def ollama_fails(house):
    for reply in ([HANG], [text_line("Light"), HANG_UP], itertools.repeat(text_line("and on " * 20))):
        house.ollama.on_chat = reply
        house.ollama.requests.clear()
        wait_until(lambda: house.ollama.chats, PATIENCE_S)
    house.ollama.stop()
    house.wait_for_fault("chat")
    house.ollama.on_chat = says("Light scatters.")
    house.ollama.start()


def the_sound_server_is_killed(house):
    house.sound.process.kill()
    house.sound.stop()
    house.wait_for_fault("microphone")
    house.sound.start()


FAULTS = [broker_restarts, a_room_is_cut_off, a_room_is_killed, a_room_freezes, the_machine_is_slow]
FAULTS += [a_thousand_requests_arrive, ollama_fails]


def type_requests(ledger, a_second, over):
    while not over.wait(1 / a_second):
        if ledger.is_broken:  # nothing comes back to set the pace
            time.sleep(0.1)
        if len(ledger.open) < AT_ONCE:
            ledger.ask()


def speak(house, over):
    """Whether each spoken command was obeyed. Faults make some go unheard, but none may be doubled or turned about."""
    heard, obeyed = house.ledger.spoken, []
    is_last = False
    while not is_last:
        is_last, before, state = over.is_set(), heard.copy(), ("ON", "OFF")[len(obeyed) % 2]
        try:
            house.sound.play(spoken(0.3, "Hey Jarvis.", 0.2, f"Turn {state.lower()} the porch light.", 1))
        except CalledProcessError:  # the sound server is down
            time.sleep(1)
        deadline = time.monotonic() + 20
        while heard["replies"] == before["replies"] and time.monotonic() < deadline:
            time.sleep(0.1)
        time.sleep(4)  # for the reply to be spoken
        new = heard - before
        house.ledger.faults["doubled, late or wrong spoken turns"] += (
            new["replies"] > 1 or new[state] > 1 or new["ON"] + new["OFF"] > new[state]
        )
        obeyed.append(new[state] == 1)
    return obeyed


def usage(process):
    """The least over several seconds: a turn under way holds more for a moment, and a leak for good."""
    daemon = psutil.Process(process.pid)
    samples = []
    for _ in range(80):
        samples.append((daemon.memory_info().rss / 2**20, daemon.num_threads(), daemon.num_fds()))
        time.sleep(0.1)
    return dict(zip(MOST_GROWTH, map(min, zip(*samples, strict=True)), strict=True))


def force_faults(house, args):
    """The kitchen's usage after each round."""
    faults, usages, began = FAULTS + ([the_sound_server_is_killed] if house.sound else []), [], time.monotonic()
    for step, fault in enumerate(faults * args.rounds, 1):
        fault(house)
        house.wait_until_well()
        share, asked = step / len(faults) / args.rounds, len(house.ledger.entries)
        while time.monotonic() < began + share * args.minutes * 60 or asked < share * args.turns:
            wait_until(lambda asked=asked: len(house.ledger.entries) > asked, PATIENCE_S)
            asked = len(house.ledger.entries)
        time.sleep(1)
        if step % len(faults) == 0:
            usages.append(usage(house.kitchen))
            told = ", ".join(f"{name} {value:.0f}" for name, value in usages[-1].items())
            print(f"round {len(usages)}: {asked} turns, {(time.monotonic() - began) / 60:.1f} min; {told}", flush=True)
    return usages


def soak(house, args):
    """What was amiss, and how often."""
    ledger, over = house.ledger, threading.Event()
    with ThreadPoolExecutor() as threads:
        a_second = max(50, 1.5 * args.turns / (args.minutes * 60)) if args.minutes else 2000
        typing = threads.submit(type_requests, ledger, a_second, over)
        speaking = threads.submit(speak, house, over) if house.sound else None
        try:
            usages = force_faults(house, args)
        finally:
            over.set()
        typing.result()
    time.sleep(5)  # for the last replies, and for any that should not come
    ledger.close_the_books()
    commands = [entry for entry in ledger.entries if entry.is_command and not entry.is_excused]
    done, excused = sum(entry.commands == 1 for entry in commands), sum(entry.is_excused for entry in ledger.entries)
    print(f"{len(ledger.entries)} typed turns, of which {excused} met a kill or a cut")
    print(f"{done} of the other {len(commands)} commands went out")
    ledger.faults["over 1% of commands refused"] = done < 0.99 * len(commands)
    if speaking:
        obeyed = speaking.result()
        print(f"{sum(obeyed)} of {len(obeyed)} spoken commands went out")
        ledger.faults["deaf for half the time, or at the end"] = sum(obeyed) < len(obeyed) / 2 or not obeyed[-1]
    for name, most in MOST_GROWTH.items():  # the first round loads and fills all that there is to
        ledger.faults[f"growth of {name}"] = usages[-1][name] - usages[0][name] > most
    return ledger.faults


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=100_000)
    parser.add_argument("--minutes", type=float, default=30, help="of sound")
    parser.add_argument("--rounds", type=int, default=6)
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="an empty one, to keep the daemons' logs in")
    args = parser.parse_args()
    if args.rounds < 2:
        parser.error("it takes two rounds to see growth")

    with ExitStack() as stack:
        logs = args.logs or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        logs.mkdir(parents=True, exist_ok=True)
        amiss = soak(House(stack, logs, with_sound=args.minutes > 0), args)
        amiss["tracebacks"] = sum((logs / f"{room}.log").read_text().count("Traceback") for room in ROOMS)
    for what, count in amiss.items():
        print(f"{what}: {int(count)}")
    sys.exit("FAILED" if any(amiss.values()) else 0)


if __name__ == "__main__":
    main()
