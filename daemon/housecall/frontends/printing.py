"""Text that is safe to show. Names and transcripts come from outside, and must not drive the terminal."""

import json


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def printable_json(value: object) -> str:
    """It reads back the same, and Chinese stays legible."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(character if character.isprintable() else json.dumps(character)[1:-1] for character in text)


def escaped(lines: str) -> str:
    """With the escapes that TOML and Python share. Line ends stay."""
    return "".join(each if each.isprintable() or each == "\n" else _escape(ord(each)) for each in lines)


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
