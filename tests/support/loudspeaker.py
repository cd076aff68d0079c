"""A station's speaker that only notes what it is given."""

import asyncio


class NotingSpeaker:
    def __init__(self, room=None, id="local", volume=100, works=True):
        self.id, self.room, self.volume, self.works = id, room, volume, works
        self.conversation = f"spoken {id}"
        self.said, self.rounds = [], []

    async def say(self, text, *, chimes=False):
        self.said += [text] * self.works
        return self.works

    async def ring(self, text):
        self.rounds += [text] * self.works
        await asyncio.sleep(0.01)
        return self.works


def add_speaker(assistant, *args, **options):
    assistant.announcer.loudspeakers.append(speaker := NotingSpeaker(*args, **options))
    return speaker
