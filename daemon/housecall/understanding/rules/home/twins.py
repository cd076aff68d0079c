"""One room that is named in two languages, as when one maker's app says 客厅 and another's "Living Room"."""

from collections import defaultdict

from housecall.functions.device_function import plain
from housecall.languages.lexicon import nouns


def twin_rooms(rooms: list[str]) -> dict[str, str]:
    """Each one's other name, by its `plain` name. With an Office, a Study and a 书房, none is known to be another."""
    alike = defaultdict(list)
    for room in rooms:
        if sort := nouns().tags.get(plain(room), {}).get("room"):
            alike[sort].append(room)
    pairs = [names for names in alike.values() if len(names) == 2 and names[0].isascii() != names[1].isascii()]
    return {plain(one): other for pair in pairs for one, other in (pair, reversed(pair))}
