"""Where the process starts."""

import atexit
import gc


def main() -> None:
    # Most of a short command's time goes on imports, which make much to keep and little to collect.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from housecall.cli import main as command

    command.main()


if __name__ == "__main__":
    main()
