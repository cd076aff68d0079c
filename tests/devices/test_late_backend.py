"""A satellite's player becomes a backend whenever the satellite first connects."""

import asyncio

from housecall.music.demo import DemoPlayer
from housecall_devices.switchboard import Switchboard


async def test_one_may_be_added_while_the_others_are_waited_for():
    board = Switchboard([DemoPlayer("en", "Den")])
    waiting = asyncio.create_task(board.ready())
    await asyncio.sleep(0)
    assert not waiting.done()
    board.add(DemoPlayer("en", "Hall"))
    assert await waiting
