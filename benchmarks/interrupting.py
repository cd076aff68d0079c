"""How often, and how soon, "stop" or the wake word cuts a reply short while the microphone hears the speaker.

    python -m benchmarks.interrupting [--tries 10] [--piper]

Sound goes through a private PulseAudio, whose echo is a delayed copy: a real room is harder.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from itertools import cycle, islice

from housecall.app.assembly import lone_assistant
from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.settings.root import Settings
from tests.support.processes import eventually
from tests.support.pulse import SoundServer
from tests.support.speech import JOHN, LINDA, RATE, piper_model, spoken, whisper_model

REPLY = (
    "Sunlight holds every colour, and the air scatters the short blue waves far more than the long red ones, "
    "so that blue reaches your eyes from all over the sky, while at sunset only the red gets through."
)
VOLUMES = {"no echo": 0, "volume 40": 40, "volume 70": 70}  # at 70, the echo is about as loud as the person
CUT_WITHIN_S = 3


async def cut_after(server, voice, assistant, words, person, lead_s):
    """Seconds from the end of the words until the reply ended, or None if it went on."""
    sound = spoken(words, voice=person)
    await eventually(lambda: assistant.activity.now == "idle")
    speaking = asyncio.create_task(voice.local.say(REPLY))
    await eventually(lambda: assistant.activity.now == "speaking")
    await asyncio.sleep(lead_s)
    if speaking.done():
        raise SystemExit("The reply interrupted itself.")
    words_end = time.monotonic() + len(sound) / RATE
    playing = asyncio.create_task(asyncio.to_thread(server.play, sound))
    done, _ = await asyncio.wait([speaking], timeout=len(sound) / RATE + CUT_WITHIN_S)
    taken = time.monotonic() - words_end
    speaking.cancel()
    await playing
    if done and words != "Stop!":
        await asyncio.to_thread(server.play, spoken(0.2, "Stop!", voice=LINDA))  # or it would wait for a command
    await asyncio.sleep(1)
    return taken if done else None


async def measure(server, settings, tries):
    async with lone_assistant(settings) as assistant, asyncio.TaskGroup() as tasks:
        voice = VoiceFrontend(settings, assistant)
        if why := await voice.start():
            raise SystemExit(why)
        running = tasks.create_task(voice.run())
        for echo, voice.local.volume in VOLUMES.items():
            for words in ("Stop!", "Hey Jarvis."):
                cases = islice(zip(cycle([JOHN, LINDA]), cycle([0.5, 1.1, 1.7, 2.3, 2.9])), tries)
                results = [await cut_after(server, voice, assistant, words, *case) for case in cases]
                times = [taken for taken in results if taken is not None]
                after = f", after a median {statistics.median(times):.2f} s" if times else ""
                print(f'{echo}: "{words}" cut {len(times)} of {tries} replies{after}', flush=True)
        running.cancel()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tries", type=int, default=10)
    parser.add_argument("--piper", action="store_true", help="reply with Piper, in place of pyttsx3")
    args = parser.parse_args()
    speech, off = {"engine": "whisper", "folder": whisper_model()}, {"enabled": False}
    voice = {"engine": "piper", "file": piper_model(LINDA)} if args.piper else {}
    with SoundServer(echo=True) as server, tempfile.TemporaryDirectory() as state:
        os.environ.update(server.env, XDG_STATE_HOME=state)
        asyncio.run(measure(server, Settings(demo=True, speech=speech, voice=voice, model=off, chat=off), args.tries))


if __name__ == "__main__":
    main()
