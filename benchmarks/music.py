"""From a typed request to its reply, once the music plays, with a real MPD that has a large library of invented names.

python -m benchmarks.music [--tracks 100000] [--runs 10]
"""

import argparse
import asyncio
import os
import random
import statistics
import tempfile
import time
from pathlib import Path

import psutil

from housecall.app.assembly import catalog_of, open_assistant
from housecall.app.house import open_house
from housecall.conversation.turn import Request
from housecall.settings.root import Settings
from tests.support.mosquitto import Mosquitto
from tests.support.mpd import Mpd, flac

TAGS = ("Title", "Artist", "Album", "Genre")
GENRES = ("Rock", "Pop", "Jazz", "Folk", "Blues", "Classical", "Soul", "Reggae", "民谣", "摇滚")
SYLLABLES = [start + vowel + end for start in "bdfghklmnprstvw" for vowel in "aeiou" for end in ("", "l", "n", "r")]
CHARACTERS = "山水风花雪月星光夜海河云天春秋心梦城桥路灯窗雨歌鸟林田村晴远红蓝白青江湖草木故乡"
ALBUM_SIZE, ALBUMS_EACH = 10, 2


def library(size, chance):
    """One artist in five is Chinese."""

    def name(is_chinese, words):
        if is_chinese:
            return "".join(chance.choices(CHARACTERS, k=words + 1))
        return " ".join("".join(chance.choices(SYLLABLES, k=2)).title() for _ in range(words))

    for number in range(size):
        if number % (ALBUM_SIZE * ALBUMS_EACH) == 0:
            is_chinese = number // (ALBUM_SIZE * ALBUMS_EACH) % 5 == 4
            artist, genre = name(is_chinese, 2), chance.choice(GENRES)
        if number % ALBUM_SIZE == 0:
            album = name(is_chinese, 2)
        yield name(is_chinese, chance.randint(2, 4)), artist, album, genre


def furnish(mpd, tracks):
    """MPD's database is written for it, and every album's folder is a link to the same ten files."""
    (files := mpd.folder / "files").mkdir()
    for number in range(ALBUM_SIZE):
        (files / f"{number}.flac").write_bytes(flac())
    lines = [
        "info_begin",
        "format: 2",
        "mpd_version: 0.23",
        "fs_charset: UTF-8",
        *(f"tag: {t}" for t in TAGS),
        "info_end",
    ]
    for album in range(len(tracks) // ALBUM_SIZE):
        (mpd.folder / "music" / str(album)).symlink_to(files)
        lines += [f"directory: {album}", "mtime: 1", f"begin: {album}"]
        for number, track in enumerate(tracks[album * ALBUM_SIZE : (album + 1) * ALBUM_SIZE]):
            tags = (f"{tag}: {value}" for tag, value in zip(TAGS, track, strict=True))
            lines += [f"song_begin: {number}.flac", "Time: 600", *tags, "mtime: 1", "song_end"]
        lines.append(f"end: {album}")
    (mpd.folder / "database").write_text("\n".join(lines) + "\n", encoding="utf-8")


def misspelt(name):
    return name[:-1] + name[-1] * 2 + "e"


def requests(tracks, chance):
    """By kind: what is said, and what must then be in the reply."""
    title, artist, album, genre = chance.choice(
        [track for track in tracks if track[0].isascii() and track[3].isascii()]
    )
    song, singer, *_ = chance.choice([track for track in tracks if not track[0].isascii()])
    return {
        "song": (f"play the song {title}", f"Playing {title}"),
        "song, misspelt": (f"play the song {misspelt(title)}", f"Playing {title}"),
        "song by artist, misspelt": (f"play {misspelt(title)} by {misspelt(artist)}", f"Playing {title}"),
        "artist": (f"play something by {artist}", f"by {artist}"),
        "album": (f"play the album {album}", f"by {artist}"),
        "genre": (f"play some {genre}", "Playing"),
        "some music": ("play some music", "Playing"),
        "Chinese song by artist": (f"播放{singer}的{song}", f"《{song}》"),
        "not there": ("play the song Extraordinary Quizzical Juxtaposition", "couldn't find"),
    }


async def measure(settings, tracks, runs):
    chance, times, wrong, process = random.Random(2), {}, 0, psutil.Process()
    async with open_house(settings) as house, open_assistant(settings, catalog_of(settings), house) as assistant:
        await house.switchboard.ready()
        await assistant.answer(Request("what time is it"))
        started, memory = time.perf_counter(), process.memory_info().rss
        await assistant.answer(Request("play the song Extraordinary"))
        seconds, grown = time.perf_counter() - started, (process.memory_info().rss - memory) / 2**20
        print(f"{len(tracks)} tracks: reading the library took {seconds:.1f} s and {grown:.0f} MiB")
        for _ in range(runs):
            for kind, (said, wanted) in requests(tracks, chance).items():
                started = time.perf_counter()
                turn = await assistant.answer(Request(said))
                times.setdefault(kind, []).append(1000 * (time.perf_counter() - started))
                if wanted not in turn.reply:
                    wrong += 1
                    print(f"wrong: {said} -> {turn.reply}")
    print(f"{'request':26}  median (ms)  slowest (ms)")
    for kind, taken in times.items():
        print(f"{kind:26}  {statistics.median(taken):11.0f}  {max(taken):12.0f}")
    print(f"wrong: {wrong} of {runs * len(times)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, default=100_000)
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    tracks = list(library(options.tracks // ALBUM_SIZE * ALBUM_SIZE, random.Random(1)))
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_STATE_HOME"] = name
        mpd = Mpd(Path(name), [], f'metadata_to_use "{",".join(TAGS)}"')
        furnish(mpd, tracks)
        with Mosquitto(Path(name)) as broker, mpd:
            off, players = {"enabled": False}, [{"name": "Stereo", "mpd": mpd.address}]
            settings = Settings.model_validate(
                {"broker": broker.address, "model": off, "chat": off, "players": players}
            )
            asyncio.run(measure(settings, tracks, options.runs))


if __name__ == "__main__":
    main()
