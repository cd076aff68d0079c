"""What a list is called."""

from housecall.languages.language import Phrase, phrase
from housecall.languages.lexicon import lexicon
from housecall.languages.text import sentence_of, singular, tokens, without_gaps

SHOPPING, TO_DO = "shopping", "to-do"  # these have many names, in every language
_AROUND_A_NAME = frozenset({"list", "around", "several", "which"})


def name_in(text: str) -> str:
    """ "My packing list" is "packing", 购物清单 is "shopping", and "the list" is nothing."""
    sentence, table = sentence_of(text), lexicon("lists")
    kept: list[int] = []
    at = 0
    for words, tags in table.cut(sentence.words):
        kept += range(at, at + len(words)) if _AROUND_A_NAME.isdisjoint(tags) else ()
        at += len(words)
    if not kept:
        return ""
    usual = table.tags.get(" ".join(sentence.words[kept[0] : kept[-1] + 1]), {}).get("usual")
    return str(usual or " ".join(without_gaps(sentence.quote(kept[0], kept[-1] + 1)).split()))


def name_key(name: str) -> str:
    """The same for two ways to say one list's name."""
    return "".join(map(singular, tokens(name_in(name) or name)))


def spoken_name(name: str) -> Phrase:
    own = name_in(name) or name
    return phrase(f"lists.{own}") if own in (SHOPPING, TO_DO) else phrase("lists.named", name=own)


def speaks_of_a_list(text: str) -> bool:
    """ "List the planets" does not."""
    words = tokens(text)
    cut = list(lexicon("lists").cut(words))
    return any(("list" in tags or "alone" in tags) and (at or len(cut) == 1) for at, (_, tags) in enumerate(cut))
