"""Time from a question to the first finished sentence, in chat alone and with commands in between, and their ratio.

python benchmarks/chat.py [--model NAME] [--calling auto] [--rounds 12] [--pause 4]

It uses the demo home and the Ollama at OLLAMA_HOST. The rules are off, so that every command goes to the model.
"""

import argparse
import asyncio
import os
import statistics
import tempfile
import time
from itertools import cycle, islice

from housecall.app.assembly import lone_assistant
from housecall.conversation.turn import Request
from housecall.settings.models import DEFAULT_MODEL
from housecall.settings.root import Settings

QUESTIONS = (
    "why is the sky blue",
    "who wrote Hamlet",
    "why do cats purr",
    "what is the capital of Peru",
    "why is the sea salty",
    "who painted the Mona Lisa",
)
COMMANDS = ("turn on the kitchen light", "turn left thirty degrees", "turn off the kitchen light")


async def first_sentence(assistant, text, conversation, route, pause):
    heard, started = [], time.perf_counter()
    turn = await assistant.answer(Request(text, conversation=conversation), lambda _: heard.append(time.perf_counter()))
    if turn.route != route:
        raise SystemExit(f"{text!r} took the route {turn.route}, not {route}: {turn.reply}")
    await asyncio.sleep(pause)
    return heard[0] - started


async def measure(options):
    model = {"name": options.model, "timeout": 600}
    settings = Settings.model_validate(
        {"demo": True, "audio": False, "rules": False, "chat": model, "model": model | {"calling": options.calling}}
    )
    times = {(kind, mixed): [] for kind in ("chat", "model") for mixed in (False, True)}
    pairs = list(islice(zip(cycle(QUESTIONS), cycle(COMMANDS)), options.rounds))
    async with lone_assistant(settings) as assistant:
        await assistant.dialogue.chat.warm_up()
        for kinds in (["chat"], ["model"], ["model", "chat"]):
            for question, command in pairs:
                for kind in kinds:
                    text = question if kind == "chat" else command
                    seconds = await first_sentence(assistant, text, " ".join(kinds), kind, options.pause)
                    times[kind, len(kinds) > 1].append(seconds)
    print(f"{options.model}, medians of {options.rounds}, {options.pause:g} s between turns")
    for kind, label in (("chat", "question to first sentence"), ("model", "command to reply")):
        alone, mixed = (statistics.median(times[kind, each]) for each in (False, True))
        print(f"{label}: alone {alone:.2f} s, alternating {mixed:.2f} s, ratio {mixed / alone:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--calling", default="auto", choices=("auto", "tools", "schema"))
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--pause", type=float, default=4, help="seconds in which a reply is heard and the next is said")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as state:
        os.environ["XDG_STATE_HOME"] = state
        asyncio.run(measure(options))


if __name__ == "__main__":
    main()
