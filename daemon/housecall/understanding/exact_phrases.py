"""Yes, no, stop, undo and their like, matched against a whole sentence with no help from the network."""

from housecall.languages.lexicon import lexicon
from housecall.languages.text import Sentence, sentence_of, tokens
from housecall.understanding.courtesy import without_courtesies

# Of several in one sentence, the earliest here counts.
RESERVED = ("yes", "okay", "no", "undo")
FOR_A_PLAYER = frozenset({"next_track", "previous_track", "stop_music", "resume_music"})  # these stand alone
_KINDS = (
    "undo", "cancel_all", "cancel", "cancel_it", "hush", "stop_it", "stop", "enough", "dismiss", "snooze", "no",
    "pardon", "yes", "okay", "thanks",
)  # fmt: skip


def phrase_in(sentence: Sentence) -> str | None:
    """A key of `phrases.toml`, if such phrases and courtesies are all that was said. A shaky yes is a "pardon"."""
    if not (words := tokens(sentence.text)):
        return None
    said = [tags for _, tags in lexicon("phrases").cut(words)]
    kinds = {tags["phrase"] for tags in said if "phrase" in tags and (len(said) == 1 or "affirms" not in tags)}
    if not all(said):
        polite = [tags for _, tags in lexicon("phrases").cut(without_courtesies(words))]
        if not all(polite) or not (
            kinds := {tags["phrase"] for tags in polite if "phrase" in tags} or kinds - {"pardon"}
        ):
            return None
    if kinds & FOR_A_PLAYER:
        return rest.pop() if len(rest := kinds - {"okay", "thanks"}) == 1 else None
    kind = min(kinds, key=_KINDS.index, default=None)
    return "pardon" if kind in ("yes", "okay") and not is_a_firm_yes(words, sentence.text) else kind


def is_reserved(text: str) -> bool:
    """Nothing that a user teaches may take these over."""
    return phrase_in(sentence_of(text)) in RESERVED


def is_a_firm_yes(words: list[str], text: str) -> bool:
    """A yes may unlock a door, so "oh okay", "yes?" and "yes alexa" are none."""
    said = [tags for _, tags in lexicon("phrases").cut(words)]
    kinds = {tags.get("phrase") for tags in said if "affirms" not in tags}
    if not all(said) or not {"?", "？"}.isdisjoint(text) or not kinds <= {"yes", "okay", "thanks", None}:
        return False
    return "yes" in kinds or ("okay" in kinds and not any("muses" in tags for tags in said))
