"""Tells a remark that may stand beside a command ("the pasta is done") from words that bear on the command."""

from housecall.languages.text import is_han
from housecall.understanding.rules.sentences.clauses import Mood, clauses
from housecall.understanding.rules.words.parts import DECISIVE, EFFECTS, HEADS, NOMINAL, NOTHING, Part, has, is_idle

# With one of these, the command has a condition, or is being changed or taken back.
_BEARS_ON_IT = ("condition", "corrects", "instead", "except", "excepted", "retracts")
# A stretch that opens with one of these goes on with the command before it.
_GOES_ON = ("joiner", "or", "relation", "amount", "fronts", "request", "all", "other", "also", "keeps")
# A stretch that ends in one of these runs on into what follows: "the sign was like, close the gate".
_RUNS_ON = ("copula", "wish", "request", "article", "relation", "modal", "negation", "subject", "ponders", "quotes")
_STATES = (
    "subject",
    "copula",
    "past",
    "reason",
    "complaint",
    "hint",
    "predicate",
    "closes",
    "denies",
    "wish",
    "in_passing",
)
_FEWEST_STRANGE_WORDS = 3  # fewer, with no sign of a statement, may be the name of a room


def is_a_remark(parts: list[Part], *, leads: bool) -> bool:
    """Whether a command means the same with these words before it (`leads`) or after it."""
    said = [part for part in parts if not is_idle(part) or part.any(_STATES)]
    if not said or has(parts, *_BEARS_ON_IT) or any(part.get("talk") in ("cancel", "undo") for part in parts):
        return False
    if any("hearsay" in part and ("in_passing" not in part or part is said[-1]) for part in parts):
        return False
    if _sets_a_time(parts) or _is_an_order(parts, leads) or (leads and _runs_on(said[-1])):
        return False
    if is_a_question(parts):
        return leads
    if has(parts, "ponders"):  # "who left the tap on? shut it"
        return leads and has(parts, *HEADS) and has(parts, "action")
    first = said[0]
    if first.any(_GOES_ON) and not first.any((*_STATES, "excess")):
        return False
    if first.any(("prep", "negation")) and not is_han(first.text) and not first.any(("hint", "complaint")):
        return "unable" in first and has(said, "unknown", "predicate") and not has(said, *NOMINAL)
    strange = sum(len(part.words) for part in parts if "unknown" in part)
    has_an_object = (
        "unknown" in first and first.text.endswith("s") and has(said[1:], "article", "pronoun")
    )  # "costs a bomb"
    is_chatter = (has_an_object or strange >= _FEWEST_STRANGE_WORDS + is_han(first.text)) and not has(
        parts, *NOMINAL, *EFFECTS, "one"
    )
    return is_chatter or (states_something(parts) and not _is_only_a_target(said))


def is_a_question(parts: list[Part]) -> bool:
    return any(
        clause.mood is Mood.QUESTION and "rhetorical" not in clause.roles and "speaker" not in clause.opener
        for clause in clauses(parts)
    )


def states_something(parts: list[Part]) -> bool:
    return has(parts, *_STATES) or any(map(is_inflected, parts[1:]))


def is_inflected(part: Part) -> bool:
    return "unknown" in part and len(part.text) > 4 and part.text.endswith(("ing", "ed"))


def _runs_on(last: Part) -> bool:
    return last.any(_RUNS_ON) and not last.any(("predicate", "reason", "complaint"))


def _sets_a_time(parts: list[Part]) -> bool:
    """Only a vague time that has a subject of its own is not the command's: "the guests will be here soon"."""
    times = [part for n, part in enumerate(parts) if "later" in part and not _is_now(parts[n + 1 : n + 3])]
    is_its_own = has(parts, "subject", "copula", "past", "predicate", "complaint") and not has(parts, "wish")
    return bool(times) and not (is_its_own and all("vague" in part for part in times))


def _is_now(following: list[Part]) -> bool:
    """九点了 says what time it is."""
    return "".join(part.text for part in following).startswith(("了", "点了"))


def _is_only_a_target(said: list[Part]) -> bool:
    """那个灯啊 and "the one that is in the hall" say what the command is for."""
    pointing = NOMINAL | {"article", "pronoun", "closes", "plural", "here"}
    return has(said, "one") or all(part.any(pointing) and part.text != "了" for part in said)


def _is_an_order(parts: list[Part], leads: bool) -> bool:
    """Or a prohibition: anything that has to be served, and so cannot be passed over."""
    for clause in clauses(parts):
        roles = clause.roles
        acts = not roles.isdisjoint(DECISIVE - {"complaint"})
        is_plain = not roles.isdisjoint(HEADS) or roles.isdisjoint(("unknown", "predicate", "hint"))
        match clause.mood:
            case Mood.NEGATED if leads and "closes" in clause.parts[-1] and not acts and "keeps" not in roles:
                continue  # 电视不看了
            case Mood.NEGATED if roles.isdisjoint(("denies", "hint", "unable")) and (
                acts or is_plain or roles & NOMINAL
            ):
                return True
            case Mood.COMMAND if clause.opener is not NOTHING:
                if "action" in roles and not ("predicate" in roles and "verb" not in clause.opener):
                    return True
                is_asked_for = "product" in roles and not roles.isdisjoint(("wish", "provide"))
                is_bidden = clause.opener.any(("verb", "topic")) and roles.isdisjoint(("closes", "predicate"))
                if (acts and is_plain and "predicate" not in roles) or is_asked_for or is_bidden:
                    return True
            case Mood.REMARK if "told" in roles and not has(clause.parts, *set(_STATES) - {"closes"}) and is_plain:
                return True  # "door locked, lights off"
    return False
