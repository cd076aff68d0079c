"""The error that is shown to a user as it stands."""

import os


class HousecallError(Exception):
    """Something the user can mend. The message names the cause and the fix, and needs no traceback."""


class ServerAway(HousecallError):
    """The server that is the recogniser or the voice did not do its work."""


def why_unreachable(error: OSError) -> str:
    """Without the address and the numbers that asyncio puts in its text."""
    return os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or "no answer"
