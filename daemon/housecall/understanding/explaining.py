"""Tells a user how a sentence was read: its clauses with their spans and scores, the candidates and the reason."""

from housecall.languages.language import Language
from housecall.understanding.home.index import HomeIndex
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import Ask, Decline, Talk, Unsure
from housecall.understanding.parser.parse import NO_INTENT, Clause, Parse
from housecall.understanding.resolver.resolution import Resolution

_MOST_CANDIDATES = 10
_MOST_CLAUSES = 6
_OUTCOMES: dict[type, str] = {Ask: "ask", Decline: "decline", Unsure: "unsure", Talk: "chat"}


class Explainer:
    def __init__(self, language: Language) -> None:
        self._texts = language.replies
        self._comma = self._texts["list.comma"]

    def lines(self, parse: Parse | None, resolution: Resolution, index: HomeIndex) -> tuple[str, ...]:
        lines = (
            [line for clause in parse.clauses[:_MOST_CLAUSES] for line in self._clause(parse, clause)] if parse else []
        )
        if devices := resolution.devices or resolution.unfit:
            lines.append(self._line("candidates" if resolution.devices else "unfit", text=self._names(devices, index)))
        elif resolution.why in ("unknown_target", "unknown_room"):
            lines.append(self._line("none"))
        outcome = "ask" if resolution.is_doubtful else _OUTCOMES.get(type(resolution.meaning), "done")
        return (*lines, self._line(outcome, text=self._texts[f"why.{resolution.why}"].format(detail=resolution.detail)))

    def _clause(self, parse: Parse, clause: Clause) -> list[str]:
        (act, of_act), (intent, of_intent) = clause.acts[0], clause.intents[0]
        label = self._texts[f"act.{act}"] + ("" if intent == NO_INTENT else f"{self._comma}{intent}")
        lines = [self._line("clause", text=parse.quote(clause), label=label, score=f"{min(of_act, of_intent):.2f}")]
        spans = [
            self._line("span", slot=self._texts[f"slot.{one.slot}"], text=parse.quote(one)) for one in clause.spans
        ]
        return [*lines, self._line("spans", text=self._comma.join(spans))] if spans and intent != NO_INTENT else lines

    def _line(self, key: str, **values: object) -> str:
        return self._texts[f"explain.{key}"].format_map(values)

    def _names(self, devices: Devices, index: HomeIndex) -> str:
        listed = index.listed(devices)
        names = [
            self._line("device", name=device.name, room=device.room) if device.room else device.name
            for device in listed[:_MOST_CANDIDATES]
        ]
        more = len(listed) - len(names)
        return self._comma.join([*names, self._line("more", count=more)] if more else names)
