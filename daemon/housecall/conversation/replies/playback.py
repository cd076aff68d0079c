"""Words for what a player does."""

from housecall.languages.language import Phrase, phrase
from housecall_devices.device import Device, State, Trait
from housecall_devices.orders import Outcome, Status

_LONGEST_NAME = 120  # characters: a stream may send anything as its title
_BEGINNING = ("play", "next", "previous", "restart", "put_back")


def what_plays(state: State) -> object | None:
    title, artist, station = (_fit_to_say(state.get(trait, "")) for trait in (Trait.TITLE, Trait.ARTIST, Trait.STATION))
    track = phrase("music.by", title=title, artist=artist) if title and artist else title
    return phrase("music.on_station", track=track, station=station) if track and station else track or station or None


def now_playing(device: Device, state: State) -> Phrase | None:
    if (playback := state.get(Trait.PLAYBACK)) == "stopped":
        return phrase("refusal.not_playing", device=device.spoken_name)
    if playback in ("playing", "paused") and (what := what_plays(state)):
        return phrase(f"music.is_{playback}", device=device.spoken_name, what=what)
    return None


def player_action(tense: str, change: State, who: object) -> Phrase | None:
    """A change, as something to `do` or that was `done`."""
    if Trait.MEDIA in change or Trait.STREAM in change:
        fallback = phrase("music.the_radio" if Trait.STREAM in change else "music.anything")
        what = change.get(Trait.MEDIA) or change.get(Trait.STATION) or fallback
        return phrase(f"{tense}.play_this", devices=who, what=what)
    match next(iter(change.items())):
        case Trait.PLAYBACK, playback if Trait.TRACKS in change:
            return phrase(f"{tense}.{playback}_several", devices=who, count=change[Trait.TRACKS])
        case Trait.PLAYBACK, playback:
            return phrase(f"{tense}.{playback}", devices=who)
        case Trait.MUTED | Trait.SHUFFLE as trait, value:
            return phrase(f"{tense}.{trait}_{'on' if value else 'off'}", devices=who)
        case Trait.REPEAT, value:
            return phrase(f"{tense}.repeat_{value}", devices=who)
    return None


def player_report(outcome: Outcome) -> Phrase | None:
    """Where there is more to tell than that the order was carried out, or was not."""
    change, name = outcome.order.change, outcome.order.device.spoken_name
    starts = Trait.MEDIA in change or Trait.STREAM in change or change.get(Trait.PLAYBACK) in _BEGINNING
    if outcome.status is Status.NOT_FOUND:
        words = change.get(Trait.MEDIA)
        return phrase("music.not_found", words=words, device=name) if words else phrase("music.no_tracks", device=name)
    if outcome.status is Status.DIFFERENT and starts:
        return phrase("music.cannot_play", device=name)
    if outcome.status is not Status.DONE:
        return None
    if change.get(Trait.PLAYBACK) in ("pause", "stop") and outcome.before.get(Trait.PLAYBACK) == "stopped":
        return phrase("refusal.not_playing", device=name)
    if starts and outcome.after.get(Trait.PLAYBACK) == "playing" and (what := what_plays(outcome.after)):
        return phrase(
            "music.playing_muted" if outcome.after.get(Trait.MUTED) else "music.playing", what=what, device=name
        )
    if change.get(Trait.PLAYBACK) == "next" and outcome.after.get(Trait.PLAYBACK) == "stopped":
        return phrase("music.was_the_last")
    return None


def _fit_to_say(text: object) -> str:
    return " ".join(str(text).split())[:_LONGEST_NAME]
