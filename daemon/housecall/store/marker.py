"""A yes or no, kept as an empty file: that cannot be left half written, and fits on a full disk."""

from pathlib import Path

from housecall.paths import make_private


def set_marker(path: Path, is_set: bool) -> None:
    """Raises `OSError`."""
    if is_set:
        make_private(path.parent)
        path.touch(mode=0o600)
    else:
        path.unlink(missing_ok=True)
