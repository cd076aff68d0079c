"""The error that is shown to a user as it stands."""


class HousecallError(Exception):
    """Something the user can mend. The message names the cause and the fix, and needs no traceback."""


class ServerAway(HousecallError):
    """The server that is the recogniser or the voice did not do its work."""
