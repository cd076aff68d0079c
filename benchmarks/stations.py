"""What satellites cost: the time to a command beside the local microphone's, memory, CPU, and three speaking at once.

    python -m benchmarks.stations [--turns 10] [--satellites 10] [--whisper base] [--idle 20]

A real `housecall run` serves first a private PulseAudio, then one Wyoming satellite, then many. Each satellite streams
faint noise all the time, and Housecall finds the wake word in it, which is the dearest kind. They are scripts in this
process, so that their own work is small. Times run from the end of speech to the command on a private mosquitto.
Use idle cores.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

from benchmarks.spoken import COMMANDS, HOME, SETTLING_S, audible_moments, memory_mib, one_turn
from housecall.sound.samples import pcm16
from tests.support.daemon import run_daemon
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.processes import eventually
from tests.support.pulse import SoundServer
from tests.support.speech import JOHN, LINDA, RATE, pink_noise, spoken, whisper_env
from tests.support.wyoming import MONO, Satellite

CHUNK = 512
AT_ONCE = [("Turn on the light.", JOHN), ("Could you turn the kitchen light on?", LINDA), ("What time is it?", JOHN)]


class Streaming(Satellite):
    def __init__(self):
        super().__init__()
        self._unsent, self._said = np.zeros(0, np.float32), None

    async def stream(self):
        await eventually(lambda: self.of("run-satellite"), timeout=300)
        await self.send("run-pipeline", start_stage="wake", end_stage="tts")
        due = time.monotonic()
        for noise in cycle(pink_noise(100 * CHUNK / RATE, 0.0005).reshape(-1, CHUNK)):
            await asyncio.sleep((due := due + CHUNK / RATE) - time.monotonic())
            chunk, self._unsent = self._unsent[:CHUNK], self._unsent[CHUNK:]
            await self.send("audio-chunk", pcm16(noise + np.pad(chunk, (0, CHUNK - len(chunk)))), **MONO)
            if len(chunk) and not len(self._unsent):
                self._said.set_result(due - (CHUNK - len(chunk)) / RATE)

    async def say(self, sound):
        """Returns when it ended."""
        self._unsent, self._said = sound, asyncio.get_running_loop().create_future()
        return await self._said


def command(text, voice):
    return spoken(0.3, "Hey Jarvis.", 0.2, text, voice=voice)


@contextmanager
def daemon_with(args, more, *flags, env=None):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "home.toml").write_text(HOME + more)
        broker = stack.enter_context(Mosquitto(folder))
        stack.callback((spy := Spy(broker.port)).close)
        env = (env or {}) | whisper_env(args.whisper) | {"XDG_STATE_HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        options = ["--config", folder / "home.toml", "--broker", broker.address, "--no-model", *flags]
        daemon = psutil.Process(stack.enter_context(run_daemon(*options, env=env)).process.pid)
        spy.wait_for("housecall/status", timeout=180)
        yield daemon, spy


def local_ms(args, sayings):
    with (
        SoundServer() as server,
        daemon_with(args, "", env=server.env) as (_, spy),
        audible_moments(server, "mic", above=0.1) as said,
        audible_moments(server, "speaker", above=0.01) as replied,
    ):
        time.sleep(SETTLING_S)
        turns = [one_turn(server, spy, said, replied, text, voice, False) for text, voice in sayings]
    return [turn["command"] for turn in turns if turn]


async def until_idle(spy):
    await asyncio.sleep(1)
    await eventually(lambda: spy.payloads("housecall/state")[-1:] in ([], ["idle"]), timeout=120)


async def turn_ms(room, spy, text, voice):
    """None unless the right command went out."""
    spy.messages.clear()
    ended = await room.say(command(text, voice))
    await until_idle(spy)
    light, state = COMMANDS[text]
    if spy.payloads(f"home/{light}/set") != [state]:
        return None
    return (next(message.timestamp for message in spy.messages if message.topic.startswith("home/")) - ended) * 1000


async def at_once_ms(rooms, spy):
    """To each reply that came, when all three end in the same instant."""
    sounds = [command(*saying) for saying in AT_ONCE]
    longest = max(map(len, sounds))
    spy.messages.clear()
    padded = (np.pad(sound, (longest - len(sound), 0)) for sound in sounds)
    ended = max(await asyncio.gather(*(room.say(sound) for room, sound in zip(rooms, padded, strict=False))))
    await until_idle(spy)
    return [(message.timestamp - ended) * 1000 for message in spy.messages if message.topic == "housecall/reply"]


async def with_satellites(args, sayings, count):
    async with AsyncExitStack() as stack:
        rooms = [await stack.enter_async_context(Streaming().serving()) for _ in range(count)]
        tables = "".join(f'[[satellites]]\nroom = "Living Room"\nwyoming = "{room.address}"\n' for room in rooms)
        daemon, spy = await asyncio.to_thread(stack.enter_context, daemon_with(args, tables, "--no-audio"))
        for room in rooms:
            stack.callback(asyncio.create_task(room.stream()).cancel)
        await eventually(lambda: all(room.of("run-satellite") for room in rooms), timeout=300)
        await asyncio.sleep(SETTLING_S)
        daemon.cpu_percent()
        await asyncio.sleep(args.idle)
        cpu = daemon.cpu_percent()
        times = [await turn_ms(room, spy, *saying) for room, saying in zip(cycle(rooms), sayings)]
        memory = memory_mib(daemon)[0]
        return [*filter(None, times)], cpu, memory, await at_once_ms(rooms, spy) if count >= len(AT_ONCE) else None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=10)
    parser.add_argument("--satellites", type=int, default=10, choices=range(3, 33), metavar="N")
    parser.add_argument("--whisper", default="base", metavar="SIZE")
    parser.add_argument("--idle", type=float, default=20, metavar="SECONDS", help="for how long the CPU is measured")
    args = parser.parse_args()

    sayings = list(islice(zip(cycle(COMMANDS), cycle([JOHN, LINDA])), args.turns))
    for saying in (*sayings, *AT_ONCE):
        command(*saying)  # so that none is synthesised while the satellites stream
    local = statistics.median(times := local_ms(args, sayings))
    print(f"local microphone: {len(times)} of {args.turns} right, median {local:.0f} ms to the command")
    results = {count: asyncio.run(with_satellites(args, sayings, count)) for count in (1, args.satellites)}
    for count, (times, cpu, memory, _) in results.items():
        median = statistics.median(times)
        print(f"with {count}: {len(times)} of {args.turns} right, median {median:.0f} ms, ratio {median / local:.2f}")
        print(f"  memory {memory:.0f} MiB; in quiet rooms, {cpu:.1f}% of one core")
    (_, one_cpu, one_memory, _), (_, cpu, memory, at_once) = results.values()
    more = args.satellites - 1
    print(f"each further satellite: {(memory - one_memory) / more:.1f} MiB, {(cpu - one_cpu) / more:.1f}% of one core")
    print(f"three at once: {len(at_once)} served, after {', '.join(f'{ms:.0f}' for ms in at_once)} ms")


if __name__ == "__main__":
    main()
