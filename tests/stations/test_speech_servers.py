"""A Wyoming server as the recogniser, or as the voice."""

import asyncio
import socket
import sys

import numpy as np
import pytest

from housecall.errors import ServerAway
from housecall.hearing import wyoming_recogniser
from housecall.hearing.wyoming_recogniser import WyomingRecogniser
from housecall.settings.audio import VoiceSettings
from housecall.speaking.tts import TextToSpeech
from housecall.speaking.voices import load_voice
from tests.stations.house import done, house_with
from tests.support.processes import eventually, free_port, running
from tests.support.speech import JOHN, piper_model, spoken
from tests.support.wyoming import Peer, Satellite, recogniser


async def test_wyoming_piper_is_the_voice_and_pyttsx3_stands_in_while_it_is_away(caplog):
    async def said(text):
        async def sentences():
            yield text

        async def keep(sounds):
            return [sound async for sound in sounds]

        ((samples, rate),) = await tts.speak(sentences(), keep, cues=False)
        return len(samples) / rate

    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    port = free_port()
    tts = TextToSpeech(settings := VoiceSettings(wyoming=f"127.0.0.1:{port}", name=JOHN), "en")
    assert min(await said("The light is on."), await said("The fan is off.")) > 0.5
    assert ("cannot be reached" in tts.fault, len(caplog.messages)) == (True, 1)
    server = [sys.executable, "-m", "wyoming_piper", f"--voice={JOHN}", f"--data-dir={piper_model().parent}"]
    with running([*server, f"--uri=tcp://127.0.0.1:{port}"]):
        await eventually(listens)
        assert (await said("The light is on.") > 0.5, tts.fault) == (True, None)
        samples, rate = await asyncio.to_thread(load_voice(settings, "en").synthesize, "One.")
        assert (rate, 0.1 < np.abs(samples).max() <= 1) == (22050, True)
    tts.close()


async def test_a_server_is_the_recogniser_and_its_absence_is_said_at_once():
    async with (
        recogniser("Turn on the light.").serving() as server,
        Satellite().serving() as room,
        house_with({"room": "Kitchen", "wyoming": room.address}, speech={"wyoming": server.address}) as house,
    ):
        await room.is_woken_and_hears(spoken(0.3, "Turn on the light.", 2))
        await house.idle_after(1)
        assert done(house.turns[0]) == ("Kitchen", ["turn_on_light"])
        assert server.of("transcribe")[-1].data == {"language": "en"}
        server.close()
        await room.is_woken_and_hears(spoken(0.3, "Turn on the light.", 2))
        await eventually(lambda: "I can't reach my speech recogniser" in room.of("synthesize")[-1].data["text"])
        assert ("cannot be reached" in house.voice.faults["recogniser"], len(house.turns)) == (True, 1)


async def test_a_server_that_fails_or_hangs(monkeypatch):
    async def fail(peer, event):
        await peer.send("error", text="out of memory")

    monkeypatch.setattr(wyoming_recogniser, "ANSWERS_WITHIN_S", 1)
    for respond, told in ((None, "did not answer"), (fail, "out of memory|did not answer")):
        async with Peer(respond).serving() as server:
            with pytest.raises(ServerAway, match=told):
                await WyomingRecogniser(server.address, "en", None).transcribe(np.zeros(800, np.float32))
