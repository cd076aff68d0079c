"""Time per stage of a spoken command beside a baseline, and the daemon's memory and idle CPU.

    python -m benchmarks.spoken [--turns 20] [--whisper base | --vosk FOLDER] [--piper] [--noise]

A real `housecall run` listens on a private PulseAudio and publishes to a private mosquitto. Its chat model is a
script, so that only the speaking is timed. The baseline is 0.7 s of silence, then faster-whisper's greedy
`transcribe` of the same commands with Whisper base.
Times run from the last audible sample in the microphone, and are good to about 20 ms. Use idle cores.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import psutil

from tests.support.daemon import run_daemon
from tests.support.mosquitto import Mosquitto, Spy
from tests.support.ollama import FakeOllama, says
from tests.support.processes import running, wait_until
from tests.support.pulse import SoundServer
from tests.support.speech import (
    JOHN,
    LINDA,
    RATE,
    pink_noise,
    piper_model,
    spoken,
    whisper_env,
    whisper_model,
    whisper_weights,
)

COMMANDS = {
    "Turn on the light.": ("ceiling", "ON"),
    "Turn off the kitchen light.": ("kitchen", "OFF"),
    "Switch the light off, please.": ("ceiling", "OFF"),
    "Could you turn the kitchen light on?": ("kitchen", "ON"),
    "Turn off the ceiling light.": ("ceiling", "OFF"),
}
HOME = """
area = "Living Room"
devices = [
    { name = "Ceiling light", kind = "light", room = "Living Room", topic = "home/ceiling/set" },
    { name = "Kitchen light", kind = "light", room = "Kitchen", topic = "home/kitchen/set" },
]
"""
SETTLING_S, IDLE_S = 5, 20
BASELINE_SILENCE_S = 0.7
CHAT_TURNS = 5


@contextmanager
def audible_moments(server, sink, above):
    """A growing list of the times at which the sink played something louder than `above`."""
    moments = []
    command = ["parec", f"--device={sink}.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1"]

    def watch(pipe):
        while block := pipe.read(RATE // 100 * 4):
            if np.abs(np.frombuffer(block, "<f4")).max() > above:
                moments.append(time.monotonic())

    with running([*command, "--latency-msec=10"], env=os.environ | server.env, stdout=subprocess.PIPE) as recorder:
        threading.Thread(target=watch, args=[recorder.stdout], daemon=True).start()
        yield moments


def one_turn(server, spy, said, replied, text, voice, noise):
    """Milliseconds from the end of speech to each stage; None unless the right command went out."""
    speech = spoken(0.3, "Hey Jarvis.", 0.2, text, voice=voice)
    clip = spoken(speech, 1)
    for log in (spy.messages, said, replied):
        log.clear()
    server.play(clip + pink_noise(len(clip) / RATE, 0.01) if noise else clip)
    if not spy.payloads("housecall/state"):
        return None
    wait_until(lambda: spy.payloads("housecall/state")[-1] == "idle", timeout=120)
    light, state = COMMANDS[text]
    if spy.payloads(f"home/{light}/set") != [state] or not replied:
        return None
    # Counted from the first loud sample, since the last ones of a sentence are too faint to tell from noise.
    ended = said[0] + (len(speech) - np.flatnonzero(np.abs(speech) > 0.1)[0]) / RATE
    moments = {
        "text": next(message.timestamp for message in spy.messages if message.payload == b"thinking"),
        "command": next(message.timestamp for message in spy.messages if message.topic.startswith("home/")),
        "first sound": replied[0],
    }
    return {stage: (moment - ended) * 1000 for stage, moment in moments.items()}


def chat_turn(server, spy, ollama, replied, number):
    """Milliseconds from the model's first finished sentence to its first sound."""

    def answer(_):
        written.append(time.monotonic())
        return says(f"Air scatters blue light about {number + 2} times as much as red light.")

    written, ollama.on_chat = [], answer
    spy.messages.clear()
    server.play(spoken(0.3, "Hey Jarvis.", 0.2, "Why is the sky blue?", 1))
    wait_until(lambda: spy.payloads("housecall/state")[-1:] == ["idle"], timeout=120)
    speaking = next(message.timestamp for message in spy.messages if message.payload == b"speaking")
    return (next(moment for moment in replied if moment > speaking) - written[0]) * 1000


def baseline_ms(sayings):
    from faster_whisper import WhisperModel

    files = {path.name: path.read_bytes() for path in whisper_model().iterdir()}
    files["tokenizer.json"] = (whisper_weights("base") / "tokenizer.json").read_bytes()
    model = WhisperModel("base", files=files, compute_type="int8", cpu_threads=min(4, os.cpu_count()))
    times = []
    for text, voice in [sayings[0], *sayings]:
        clip, started = spoken(0.2, text, BASELINE_SILENCE_S, voice=voice), time.perf_counter()
        assert list(model.transcribe(clip, language="en", beam_size=1, temperature=0)[0])
        times.append((BASELINE_SILENCE_S + time.perf_counter() - started) * 1000)
    return times[1:]  # the first warms it up


def idle_cpu_percent(daemon):
    time.sleep(SETTLING_S)  # it is online before it has warmed everything up
    daemon.cpu_percent()
    time.sleep(IDLE_S)
    return daemon.cpu_percent()


def memory_mib(daemon):
    """Now and at the peak, with the voice's process."""
    statuses = [Path(f"/proc/{one.pid}/status").read_text().split() for one in (daemon, *daemon.children())]
    return [sum(int(status[status.index(key) + 1]) for status in statuses) / 1024 for key in ("VmRSS:", "VmHWM:")]


def measure(args, sayings):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (folder / "home.toml").write_text(HOME)
        server, broker = stack.enter_context(SoundServer()), stack.enter_context(Mosquitto(folder))
        stack.callback((spy := Spy(broker.port)).close)
        (ollama := FakeOllama()).start()
        stack.callback(ollama.stop)
        env = (
            server.env
            | {"OLLAMA_HOST": ollama.address}
            | {"XDG_STATE_HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        )
        env |= {"HOUSECALL_SPEECH__FOLDER": str(args.vosk)} if args.vosk else whisper_env(args.whisper)
        if args.piper:
            env |= {"HOUSECALL_VOICE__ENGINE": "piper", "HOUSECALL_VOICE__FILE": str(piper_model(LINDA))}
        options = ["--config", folder / "home.toml", "--broker", broker.address]
        daemon = psutil.Process(stack.enter_context(run_daemon(*options, env=env)).process.pid)
        spy.wait_for("housecall/status", timeout=180)
        idle = idle_cpu_percent(daemon)

        said = stack.enter_context(audible_moments(server, "mic", above=0.1))
        replied = stack.enter_context(audible_moments(server, "speaker", above=0.01))
        turns = [one_turn(server, spy, said, replied, text, voice, args.noise) for text, voice in sayings]
        chats = [chat_turn(server, spy, ollama, replied, number) for number in range(CHAT_TURNS)]
        return [turn for turn in turns if turn], chats, idle, memory_mib(daemon)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--whisper", default="base", metavar="SIZE")
    parser.add_argument("--vosk", type=Path, metavar="FOLDER", help="an English Vosk model, in place of Whisper")
    parser.add_argument("--piper", action="store_true", help="reply with Piper, in place of pyttsx3")
    parser.add_argument("--noise", action="store_true", help="add pink noise to the speech")
    args = parser.parse_args()

    sayings = list(islice(zip(cycle(COMMANDS), cycle([JOHN, LINDA])), args.turns))
    turns, chats, idle, (memory, peak) = measure(args, sayings)
    baseline = np.percentile(baseline_ms(sayings), [50, 95])
    print(f"{len(turns)} of {args.turns} commands were right, and are timed")
    for stage in turns[0] if turns else ():
        times = np.percentile([turn[stage] for turn in turns], [50, 95])
        print("end of speech to {}: median {:.0f} ms, 95th percentile {:.0f} ms".format(stage, *times))
        if stage == "command":
            print("  the baseline: {:.0f} and {:.0f} ms; ratios {:.2f} and {:.2f}".format(*baseline, *times / baseline))
    print(f"chat, first finished sentence to first sound: median {statistics.median(chats):.0f} ms")
    print(f"memory: {memory:.0f} MiB, peak {peak:.0f} MiB")
    print(f"listening to a quiet room: {idle:.1f}% of one core")


if __name__ == "__main__":
    main()
