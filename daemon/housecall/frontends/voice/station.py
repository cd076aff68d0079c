"""One place to talk from, with a room, a conversation and a volume of its own."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from housecall import paths
from housecall.conversation.assistant import Assistant
from housecall.errors import HousecallError
from housecall.frontends.voice.engines import SpeechEngines
from housecall.frontends.voice.replies import Reply, ReplyPlayer
from housecall.frontends.voice.turns import SpokenTurns, StationParts
from housecall.hearing.listener import Listener
from housecall.hearing.stop_words import StopWords
from housecall.hearing.utterance import Utterance
from housecall.hearing.utterances import DECODE_AFTER_S, SpeechModels, UtteranceDetector
from housecall.languages.language import load_language
from housecall.settings.root import Settings
from housecall.settings.satellites import station_id
from housecall.sound.samples import FRAME_S, Sound
from housecall.speaking.tones import bell, ding
from housecall.stations.arbiter import Arbiter
from housecall.stations.listener import RemoteListener
from housecall.stations.microphone import RemoteMicrophone
from housecall.stations.own_voice import OwnVoice
from housecall.store.marker import set_marker
from housecall.store.volume import VolumeStore

CONVERSATION = "spoken"
RINGS_EVERY_S = 4.0
_MUTED = "station-muted"
_A_WORD_S = 0.3


@dataclass(frozen=True, slots=True)
class SharedParts:
    settings: Settings
    assistant: Assistant
    engines: SpeechEngines
    arbiter: Arbiter
    own_voice: OwnVoice


class Station:
    kind, address = "page", ""

    def __init__(self, parts: StationParts, shared: SharedParts, *, interruptible: bool = False) -> None:
        self.name, self.room, self.conversation = parts.name, parts.room, parts.conversation
        self.id = station_id(parts.name)
        self.microphone, self.link = parts.microphone, parts.link
        self._shared = shared
        tts, chime = shared.engines.tts, shared.settings.wake.chime
        self.replies = ReplyPlayer(parts.microphone, parts.link, tts, shared.own_voice, interruptible=interruptible)
        self.turns = SpokenTurns(shared.assistant, parts, self.replies, shared.arbiter, chime=chime)
        self._folder = paths.station_folder(shared.settings.state_folder, self.id)
        self.volume = VolumeStore(paths.volume_file(self._folder)).percent
        self._are_all_muted, self._is_muted = False, os.path.lexists(self._folder / _MUTED)

    @property
    def fault(self) -> str | None:
        return None

    @property
    def volume(self) -> int:
        return self.replies.volume

    @volume.setter
    def volume(self, percent: int) -> None:
        self.replies.volume = percent

    def set_all_muted(self, muted: bool) -> None:
        self._are_all_muted = muted
        self.microphone.set_muted(muted or self._is_muted)

    def set_own_mute(self, muted: bool) -> None:
        """Raises `HousecallError` if a restart would undo it."""
        self._is_muted = muted
        self.set_all_muted(self._are_all_muted)
        try:
            set_marker(self._folder / _MUTED, muted)
        except OSError as error:
            raise HousecallError(f"A restart would undo that: {self._folder}: {error.strerror}.") from None

    async def listen(self, when_ready: Callable[[SpeechModels], object]) -> None:
        """Answers what is said to it, until cancelled."""
        shared, assistant = self._shared, self._shared.assistant
        with self.microphone.deaf():
            hearing = await shared.engines.for_a_station()
        detector = _WatchedDetector(
            self.turns.paused, self.microphone, hearing, shared.engines.recognising, assistant.vocabulary
        )
        make = partial(RemoteListener, self.microphone) if isinstance(self.microphone, RemoteMicrophone) else Listener
        stop_words = StopWords(*map(load_language, shared.settings.speech.spoken(shared.settings.language)))
        commands = assistant.commands(self.room)
        listener = make(detector, self.turns, commands, shared.settings.speech.pause, stop_words)
        shared.arbiter.microphones.append(self.microphone)
        when_ready(hearing)
        try:
            await self.turns.run(listener, hearing.wake)
        finally:
            shared.arbiter.microphones.remove(self.microphone)

    async def say(self, text: str, *, chimes: bool = False) -> bool:
        return await self._announce(Reply(text, ding() if chimes else None))

    async def ring(self, text: str) -> bool:
        return await self._announce(Reply(text, bell(), linger_s=RINGS_EVERY_S))

    async def play(self, sound: Sound) -> bool:
        """Another station's reply."""
        return await self._announce(Reply(bell=sound))

    async def _announce(self, reply: Reply) -> bool:
        can_be_heard = self.link.can_speak_unasked or self.replies.better_speaker is not None
        return can_be_heard and await self.turns.announce(reply)


class _WatchedDetector(UtteranceDetector):
    def __init__(self, on_pause: Callable[[Utterance], None], *parts: Any) -> None:
        """`on_pause` is called just before the words are decoded."""
        super().__init__(*parts)
        self._on_pause = on_pause

    async def extend(self, utterance: Utterance) -> None:
        await super().extend(utterance)
        if DECODE_AFTER_S <= utterance.silence_s < DECODE_AFTER_S + FRAME_S and utterance.voiced_s > _A_WORD_S:
            self._on_pause(utterance)
