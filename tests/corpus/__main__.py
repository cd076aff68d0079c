"""python -m tests.corpus [--failures] [NAME...]"""

import argparse
import asyncio
import sys
from collections import Counter

from tests.corpus.bench import benches
from tests.corpus.scoring import RIGHT, Grade, score
from tests.corpus.topics import TOPICS, is_a_new_failure


def row(name, cells):
    print(f"{name:24}", *(f"{cell:>7}" for cell in cells), flush=True)


async def main(topics, shows_failures):
    total, failures = Counter(), []
    row("", (grade.name.lower() for grade in Grade))
    async with benches() as bench_for:
        for topic in topics:
            results = [await score(case, bench_for) for case in TOPICS[topic]()]
            total += (counts := Counter(result.grade for result in results))
            row(topic, (counts[grade] for grade in Grade))
            failures += [(topic, result) for result in results if result.grade is not RIGHT]
    row("all", (total[grade] for grade in Grade))
    if shows_failures and failures:
        print(
            "\ntopic | grade | said | wanted | done | reply", *(f"{t} | {result}" for t, result in failures), sep="\n"
        )
    return any(is_a_new_failure(result) for _, result in failures)


parser = argparse.ArgumentParser(prog="python -m tests.corpus", description="Score the corpus of sentences.")
parser.add_argument("--failures", action="store_true", help="list each case that is missed or wrong")
parser.add_argument("names", nargs="*", metavar="NAME", help="only the topics that start with this")
arguments = parser.parse_args()
if unknown := [name for name in arguments.names if not any(topic.startswith(name) for topic in TOPICS)]:
    parser.error(f"no topic starts with {unknown[0]}. There are: {', '.join(TOPICS)}")
chosen = [topic for topic in TOPICS if topic.startswith(tuple(arguments.names) or "")]
sys.exit(asyncio.run(main(chosen, arguments.failures)))
