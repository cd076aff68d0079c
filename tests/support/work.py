"""Work is counted in function calls, which no load can change."""

import sys


def calls_made(function, *arguments):
    count = 0

    def tally(_frame, event, _argument):
        nonlocal count
        count += event in ("call", "c_call")

    function(*arguments)  # loads what is loaded on first use
    sys.setprofile(tally)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return count
