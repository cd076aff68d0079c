"""Takes out of a sentence what only makes it polite."""

from housecall.languages.lexicon import Lexicon, Tags

_COURTESIES = frozenset({"polite", "request", "address", "hesitation", "idle"})


class Courtesy:
    def __init__(self, grammar: Lexicon) -> None:
        self._grammar = grammar

    def removed(self, words: list[str]) -> list[str]:
        return [word for phrase, is_courtesy in self._marked(words) if not is_courtesy for word in phrase]

    def key(self, words: list[str]) -> str:
        """The same for two sayings of one phrase. A phrase that is all courtesy, such as "thanks", is its own key."""
        kept = self.removed(words) or words
        is_closed = len(kept) > 1 and "closes" in self._grammar.tags.get(kept[-1], ())  # 我回来了, 我回来啦
        return "".join(kept[:-1] if is_closed else kept)

    def trimmed(self, words: list[str]) -> list[str]:
        """Without those at its ends."""
        marked = self._marked(words)
        kept = [position for position, (_, is_courtesy) in enumerate(marked) if not is_courtesy]
        return [word for phrase, _ in marked[kept[0] : kept[-1] + 1] for word in phrase] if kept else words

    def roles(self, words: list[str]) -> list[Tags]:
        return [tags for _, tags in self._grammar.cut(words)]

    def _marked(self, words: list[str]) -> list[tuple[list[str], bool]]:
        phrases = list(self._grammar.cut(words))
        # 吗 makes a question, unless something else has made the sentence a request.
        is_request = (
            bool(phrases)
            and "particle" in phrases[-1][1]
            and any("request" in tags or "modal" in tags for _, tags in phrases[:2])
        )
        roles = _COURTESIES | {"particle", "modal"} if is_request else _COURTESIES
        return [(phrase, not roles.isdisjoint(tags)) for phrase, tags in phrases]
