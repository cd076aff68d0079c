"""A handful of commands for the user's own home."""

from itertools import zip_longest

from housecall.hearing.commands import Commands, Sense
from housecall.languages.language import Language
from housecall_devices.home import Home
from housecall_devices.naming import has_serial_number

MOST = 6
_TRIED_FOR_EACH = 4


def sentences_for(home: Home, language: Language, commands: Commands) -> list[str]:
    """Of as many kinds of device as it has, and each a sure command there.

    None asks for what is so already, which would be doubted however well it was heard.
    """
    data, by_kind = language.data("trial"), []
    for kind, wordings in data["tune"].items():
        names = [one.spoken_name for one in home.devices if one.kind == kind and not has_serial_number(one.spoken_name)]
        names = names[:_TRIED_FOR_EACH]
        tried = [text.replace("{name}", names[at % len(names)]) for at, text in enumerate(wordings)] if names else []
        by_kind.append([text for text in tried if commands.read(text).sense in (Sense.CHANGES, Sense.READS)])
    in_turn = [text for row in zip_longest(*by_kind) for text in row if text]
    return [*in_turn[: MOST - 1], *data["tune_in_any_home"]][:MOST]
