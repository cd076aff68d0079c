"""Whether each MPD answers, and has what playing and ducking need."""

import asyncio
from contextlib import closing
from functools import partial

from housecall.cli.doctor.diagnosis import Diagnosis, bounded
from housecall.cli.threads import on_a_thread
from housecall.settings.music import PlayerSettings
from housecall.settings.root import Settings

_START_IT = "Start MPD, and check `mpd` under [[players]]. For another machine, set bind_to_address in its mpd.conf."
_PASSWORD = "Check `password` under [[players]]. It needs MPD's permissions read, add and control."
_OUTPUT = "Switch on an audio_output of its mpd.conf, with `mpc enable 1`."
_MIXER = 'Give its audio_output mixer_type "software" in mpd.conf.'
_LIBRARY = "Check music_directory in its mpd.conf and run `mpc update`, or name some stations under [radio]."


async def check_players(settings: Settings) -> list[Diagnosis]:
    looks = (on_a_thread(partial(_look, player, len(settings.radio))) for player in settings.players)
    checked = await asyncio.gather(*(bounded("player", _START_IT, look) for look in looks))
    return [finding for findings in checked for finding in findings]


def _look(player: PlayerSettings, stations: int) -> list[Diagnosis]:
    from mpd import CommandError, MPDError

    from housecall.music.mpd.connection import MpdConnection

    def failed(detail: str, fix: str) -> list[Diagnosis]:
        return [Diagnosis("player", False, f"{player.name} at {player.mpd} {detail}", fix)]

    try:
        with closing(MpdConnection(player)) as mpd:
            status, tracks, outputs = mpd.run("status"), int(mpd.run("stats")["songs"]), mpd.run("outputs")
            may_play = {"add", "play"} <= set(mpd.run("commands"))
    except CommandError as error:
        return failed(f"refuses: {error.msg}", _PASSWORD)
    except (OSError, MPDError) as error:
        return failed(f"does not answer: {error}", _START_IT)
    if not may_play:
        return failed("may be read, but not worked", _PASSWORD)
    if not any(output["outputenabled"] == "1" for output in outputs):
        return failed("has no output", _OUTPUT)
    if status["state"] == "play" and int(status.get("volume", -1)) < 0:  # some mixers are there only while it plays
        return failed("has no volume control, so it cannot be turned down", _MIXER)
    if not (tracks or stations):
        return failed("has nothing to play", _LIBRARY)
    return [Diagnosis("player", True, f"{player.name} at {player.mpd}: tracks: {tracks}, radio stations: {stations}")]
