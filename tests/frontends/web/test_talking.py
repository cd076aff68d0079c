"""Holding the page's button, in Chromium with a recording for a microphone."""

import asyncio
import shutil

from playwright.async_api import async_playwright, expect

from housecall.frontends.voice.frontend import VoiceFrontend
from housecall.sound.samples import as_wav
from tests.frontends.web.browsing import button, opened
from tests.frontends.web.hosting import hosted, until
from tests.support.processes import free_port
from tests.support.speech import spoken, whisper_model

COUNT_SOUNDS = """() => {
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function () { window.played = this.buffer.duration; start.call(this); };
}"""


async def test_it_is_spoken_to_as_a_room_and_answers_aloud(tmp_path):
    (recording := tmp_path / "said.wav").write_bytes(as_wav(sound := spoken(2, "Turn on the light.", 1)))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={recording}%noloop"]
    flags += ["--host-resolver-rules=MAP pi.home 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    more = {"speech": {"engine": "whisper", "folder": whisper_model()}, "web": {"names": ["pi.home"]}}
    more["satellites"] = [{"room": "Bedroom", "wyoming": f"127.0.0.1:{free_port()}"}]
    async with (
        hosted(demo=True, voice_of=VoiceFrontend, **more) as host,
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags) as browser,
    ):
        await host.view.voice.start()
        running = asyncio.create_task(host.view.voice.run())
        host.assistant.watchers.append((turns := []).append)
        async with opened(browser, host.link) as page:
            await page.evaluate(COUNT_SOUNDS)
            await page.get_by_label("As if in").select_option("Kitchen")
            await button(page, "Hold to talk").hover()
            await page.mouse.down()
            await expect(page.locator("#answer")).to_have_text("Listening")
            speakers = host.assistant.announcer.loudspeakers
            await until(lambda: speakers[1:] and len(speakers[1].microphone.history) * 512 > len(sound))
            assert turns == []  # no pause ends it
            await page.mouse.up()
            await until(lambda: turns)
            assert (turns[0].request.area, [call.name for call in turns[0].calls]) == ("Kitchen", ["turn_on_light"])
            await expect(page.locator("#answer .reply")).to_have_text(turns[0].reply)
            await page.wait_for_function("() => window.played > 0.3")

            await expect(page.locator("#stations")).to_contain_text("cannot be reached")
            await button(page, "Mute Bedroom").click()
            await expect(page.locator("#stations")).to_contain_text("Muted")
            assert speakers[0].microphone.is_muted
        await until(lambda: len(speakers) == 1)

        async with opened(browser, host.link.replace("127.0.0.1", "pi.home")) as page:
            await button(page, "Hold to talk").click()
            await expect(page.locator("#answer")).to_contain_text("only to localhost or over HTTPS")
        running.cancel()
        await asyncio.wait([running])
