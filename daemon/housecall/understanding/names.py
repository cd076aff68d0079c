"""Words that give away a device's room or class where its announcement does not."""

from functools import cache

from housecall.languages.lexicon import entries, noun_entries
from housecall.languages.text import spelled

# Too often something else inside a name: a "Bath Heater", a "Stream Deck".
_NOT_ROOMS = {"bath", "entry", "deck", "storage", "utility", "passage", "wc", "out there", "厅里", "入口"}
_CLASSES = ("garage", "gate", "door", "window", "curtain", "blind", "shade", "shutter", "awning", "gas")


@cache
def home_words() -> tuple[dict[str, str], dict[str, str]]:
    """The room that each word names, and likewise the device class, in every language together."""
    rooms, classes = {}, {}
    for words, role, value in noun_entries():
        text = spelled(words)
        if role == "room" and text not in _NOT_ROOMS:
            rooms[text] = text.title()
        elif role == "thing" and value in _CLASSES:
            classes[text] = value
            if text.isascii():
                classes[f"{text}s"] = value
    return rooms, classes


def room_sorts(language: str) -> dict[str, str]:
    """The sort of room that each word names, with one language's words first."""
    every = (*entries(language, "nouns"), *noun_entries())
    return {spelled(words): str(value) for words, role, value in every if role == "room"}
