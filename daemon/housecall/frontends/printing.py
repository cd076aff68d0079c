"""Text that is safe to show."""


def printable(text: str) -> str:
    """Names and transcripts come from outside, and must not drive the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
