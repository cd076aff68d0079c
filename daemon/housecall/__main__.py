"""Where the process starts."""

import atexit
import gc
import os
import sys


def main() -> None:
    # Most of a short command's time goes on imports, which make much to keep and little to collect.
    gc.set_threshold(0 if sys.argv[1:2] == ["ask"] else 50_000)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would look through every installed package for them
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the parser's matrices are too small to share out
    atexit.register(gc.freeze)
    from housecall.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
