"""Tells a user how a sentence was read: its words, its clauses, the candidates and the reason."""

from housecall.languages.language import Language
from housecall.understanding.meaning import Ask, Chat, Decline, Unsure
from housecall.understanding.rules.attempts import Attempt
from housecall.understanding.rules.home.index import Devices, HomeIndex
from housecall.understanding.rules.verdict import Verdict, Why
from housecall.understanding.rules.words.parts import Part, text_of

_MOST_CANDIDATES = 10
_OUTCOMES: dict[type, str] = {Ask: "ask", Decline: "decline", Unsure: "unsure", Chat: "chat"}


class Explainer:
    def __init__(self, language: Language) -> None:
        self._texts = language.replies
        self._roles = {key.removeprefix("role."): text for key, text in self._texts.items() if key.startswith("role.")}
        self._rank = {role: rank for rank, role in enumerate(self._roles)}
        self._comma = self._texts["list.comma"]

    def lines(self, attempt: Attempt, verdict: Verdict, index: HomeIndex) -> tuple[str, ...]:
        lines = [self._line(note.key, **note.values) for note in attempt.notes]
        if words := [self._word(part) for part in attempt.parts if part.words]:
            lines.append(self._line("words", text=self._comma.join(words)))
        if len(attempt.clauses) > 1:
            lines += [self._line(clause.mood, text=text_of(clause.parts)) for clause in attempt.clauses]
        if devices := verdict.devices or verdict.unfit:
            lines.append(self._line("candidates" if verdict.devices else "unfit", text=self._names(devices, index)))
        elif verdict.why in ("unknown_target", "unknown_room"):
            lines.append(self._line("none"))
        return (*lines, self.reason(verdict.why, _OUTCOMES.get(type(verdict.meaning), "done"), verdict.detail))

    def reason(self, why: Why, outcome: str = "done", detail: str = "") -> str:
        return self._line(outcome, text=self._texts[f"why.{why}"].format(detail=detail))

    def _line(self, key: str, **values: object) -> str:
        return self._texts[f"explain.{key}"].format_map(values)

    def _word(self, part: Part) -> str:
        if roles := part.intersection(self._rank):
            return self._line("word", text=part.text, role=self._roles[min(roles, key=self._rank.__getitem__)])
        return self._line("plain", text=part.text)

    def _names(self, devices: Devices, index: HomeIndex) -> str:
        listed = index.listed(devices)
        names = [
            self._line("device", name=device.name, room=device.room) if device.room else device.name
            for device in listed[:_MOST_CANDIDATES]
        ]
        more = len(listed) - len(names)
        return self._comma.join([*names, self._line("more", count=more)] if more else names)
