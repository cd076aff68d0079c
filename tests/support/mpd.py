"""A real MPD on loopback, which plays into nothing."""

import io
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest

from tests.support.processes import free_port, is_listening, running, wait_until

# Title, artist, album and genre. A track with no tags is only a path.
TRACKS = [
    ("Lights Out", "The Night Owls", "After Dark", "Rock"),
    ("Turn Off the Light", "The Night Owls", "After Dark", "Rock"),
    ("Paper Boats (2011 Remaster)", "The Night Owls", "After Dark", "Rock"),
    ("Blue Hour", "Mara Quill", "Harbour", "Jazz"),
    ("Paper Boats", "Mara Quill", "Harbour", "Jazz"),
    ('Say "When" \\ Don\'t', "O'Hare & Sons", 'The "Live" One', "Folk"),
    ("First Line\nclear\nSecond Line", "O'Hare & Sons", 'The "Live" One', "Folk"),
    ("晴天", "林小溪", "晚風", "民谣"),
    ("關燈以後", "林小溪", "晚風", "民谣"),
    "loose/07 阿木 - 山路.flac",
]


@cache
def silence():
    """Ten minutes as FLAC, so that no track ends while a test runs. Tags can be put behind its first block."""
    import numpy as np
    import soundfile

    soundfile.write(file := io.BytesIO(), np.zeros(600 * 8000, np.int16), 8000, format="FLAC")
    data, end = file.getvalue(), 4
    while not data[end] & 0x80:
        end += 4 + int.from_bytes(data[end + 1 : end + 4])
    return b"fLaC\0" + data[5:42], data[end + 4 + int.from_bytes(data[end + 1 : end + 4]) :]


def flac(**tags):
    def sized(text):
        return len(text.encode()).to_bytes(4, "little") + text.encode()

    block = sized("") + len(tags).to_bytes(4, "little") + b"".join(sized(f"{k}={v}") for k, v in tags.items())
    head, frames = silence()
    return head + b"\x84" + len(block).to_bytes(3) + block + frames


class Mpd:
    def __init__(self, folder, tracks=TRACKS, options="", mixer="software", has_playlists=True):
        self.port = free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.folder = folder = folder / f"mpd-{self.port}"
        (folder / "playlists").mkdir(parents=True)
        (folder / "music").mkdir()
        self._count = 0
        self.files = [self.add(track) for track in tracks]
        playlists = f'playlist_directory "{folder}/playlists"' * has_playlists
        (folder / "mpd.conf").write_text(
            f'music_directory "{folder}/music"\n{playlists}\ndb_file "{folder}/database"\n'
            f'bind_to_address "127.0.0.1"\nport "{self.port}"\nzeroconf_enabled "no"\n{options}\n'
            f'audio_output {{\n type "null"\n name "nothing"\n mixer_type "{mixer}"\n}}\n'
        )
        self._lifetime = ExitStack()
        self.password = None

    def add(self, track):
        self._count += 1
        is_tagged = not isinstance(track, str)
        path = self.folder / "music" / (name := f"{self._count:02}.flac" if is_tagged else track)
        path.parent.mkdir(exist_ok=True)
        tags = dict(zip(("title", "artist", "album", "genre"), track, strict=True)) if is_tagged else {}
        path.write_bytes(flac(**tags, **{"tracknumber": self._count} if is_tagged else {}))
        return name

    def start(self):
        command = ["mpd", "--no-daemon", str(self.folder / "mpd.conf")]
        self.process = self._lifetime.enter_context(running(command, stderr=subprocess.DEVNULL))
        wait_until(lambda: is_listening(self.port) and "updating_db" not in self.run("status"))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def run(self, name, *arguments):
        """As another client."""
        from mpd import MPDClient

        client = MPDClient()
        client.connect("127.0.0.1", self.port)
        try:
            if self.password:
                client.password(self.password)
            return getattr(client, name)(*arguments)
        finally:
            client.disconnect()

    @property
    def volume(self):
        return int(self.run("status")["volume"])

    @property
    def playing(self):
        """The title, or None."""
        return self.run("currentsong").get("title", "") if self.run("status")["state"] == "play" else None

    @property
    def queue(self):
        return [song.get("title", song["file"]) for song in self.run("playlistinfo")]

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self._lifetime.close()


@pytest.fixture
def mpd(tmp_path):
    with Mpd(tmp_path) as server:
        server.run("setvol", 60)
        yield server
