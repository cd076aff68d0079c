"""Whether a dry run foretold the turn that followed it."""

import json

from housecall.languages.language import LANGUAGES, load_language


def disagreement(step):
    """What the dry run told, if the turn went otherwise."""
    if not step.foreseen.told:
        return "it told nothing"
    return "" if _agree(step.foreseen, step.turn) else " ".join(map(load_language("en").say, step.foreseen.told))


def _agree(foreseen, turn):
    keys = [one.key.removeprefix("dry_run.") for one in foreseen.told]
    if keys == ["follows_up"] or "depends" in keys:  # it says that it cannot tell
        return True
    unlisted = {"undo"} if "follows_up" in keys else {"get_state"} if keys in (["unmet"], ["unchecked"]) else set()
    made = sorted(_key(call) for call in turn.calls if call.name not in unlisted)
    wanted = sorted(_key(call.as_scheduled() if call.start else call) for call in foreseen.calls)
    replies = [one.values["reply"] for one in foreseen.told if one.key == "dry_run.would_say"]
    is_said = any(all(load_language(code).say(one)[1:] in turn.reply for one in replies) for code in LANGUAGES)
    return is_said and (turn.expects_answer and {*made} < {*wanted} if foreseen.asks_first else made == wanted)


def _key(call):
    return json.dumps(call.as_json(), sort_keys=True)
