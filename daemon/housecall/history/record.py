"""What history holds of a turn."""

from typing import Any

from housecall.conversation.turn import Turn
from housecall.understanding.meaning import LONGEST_TEXT

MOST_LISTED = 100  # "everything off" in a large home would otherwise fill the file


def record_of(turn: Turn, area: str | None, language: str) -> dict[str, Any]:
    """`area` is the microphone's room."""
    request, spoken = turn.request, turn.request.spoken
    explanation = list(turn.explanation)
    if max(len(turn.published), len(turn.outcomes)) > MOST_LISTED:
        explanation.append(
            f"history: of {len(turn.published)} messages and {len(turn.outcomes)} answers, {MOST_LISTED} are kept"
        )
    return {
        "heard": request.text[:LONGEST_TEXT],
        "language": language,
        "area": request.area or area,
        "origin": request.calls[0].origin.value if request.calls else None,
        "spoken": spoken is not None,
        "rivals": list(spoken.rivals) if spoken else [],
        "loudness_db": round(float(spoken.loudness_db), 1) if spoken else None,
        "route": turn.route,
        "missed": turn.missed,
        "explanation": explanation,
        "calls": [call.as_json() for call in turn.calls],
        "published": [{"topic": one.topic, "payload": one.payload} for one in turn.published[:MOST_LISTED]],
        "answers": [
            {"device": one.order.device.name, "outcome": one.status.value, "state": dict(one.after)}
            for one in turn.outcomes[:MOST_LISTED]
        ],
        "reply": turn.reply,
        "stage_ms": dict(turn.stage_ms),
    }
