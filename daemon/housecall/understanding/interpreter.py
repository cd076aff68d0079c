"""Decides what a tagged sentence is: talk, a question, a remark, a command, or a command that must not run."""

from dataclasses import dataclass, replace

from housecall.calls.call import Origin
from housecall.languages.language import phrase
from housecall.understanding import answers, doubts, questions
from housecall.understanding.asides import in_the_light_of
from housecall.understanding.clauses import Clause, Mood, clauses
from housecall.understanding.commands import Commands
from housecall.understanding.frames import Frame
from housecall.understanding.framing import frames
from housecall.understanding.meaning import Act, Cancel
from housecall.understanding.parts import EFFECTS, HEADS, NOMINAL, Part
from housecall.understanding.recall import Recalled, continued
from housecall.understanding.verdict import Halt, Scene, Verdict, declined
from housecall_devices.device import Kind


@dataclass(frozen=True, slots=True)
class Interpreter:
    scene: Scene
    last: Recalled
    notes: list[str]

    def verdict(self, parts: list[Part]) -> Verdict:
        found = clauses(parts)
        self.notes.extend(f"{clause.mood}: {' '.join(part.text for part in clause.parts)}" for clause in found)
        try:
            return self._of_clauses(found, {role for part in parts for role in part.tags})
        except Halt as halt:
            return halt.verdict

    def _of_clauses(self, found: list[Clause], roles: set[str]) -> Verdict:
        parts = [part for clause in found for part in clause.parts]
        moods = {clause.mood for clause in found}
        if "hearsay" in roles or Mood.MUSING in moods:
            return doubts.talk(parts, "a general question" if Mood.MUSING in moods else "reported speech")
        if Mood.COMMAND not in moods and Mood.QUESTION in moods:
            return self._question(
                [part for clause in found if clause.mood is Mood.QUESTION for part in clause.parts], parts
            )
        if roles & {"later", "condition"}:
            return doubts.not_now(found)
        if Mood.COMMAND in moods:
            return self._command(found, parts)
        if Mood.NEGATED in moods:
            return self._negation(found, parts)
        return self._remark(found, parts)

    def _question(self, asked: list[Part], parts: list[Part]) -> Verdict:
        is_of_now = not any(part.any(("later", "condition")) for part in asked)
        verdict = questions.question(asked, self.scene, self.last.all_devices) if is_of_now else None
        is_of_weather = any(
            part.get("room") == "outside" or part.any(("today", "later", "unknown")) for part in asked
        ) and any(
            part.get("trait") in ("temperature", "warmth") or "complaint" in part or part.get("thing") == "humidity"
            for part in asked
        )
        if verdict and (isinstance(verdict.meaning, Act) or not is_of_weather):
            return verdict
        if is_of_weather and any(part.any(("today", "later")) or part.get("room") == "outside" for part in asked):
            return doubts.beyond_us("weather")
        return doubts.talk(parts, "a question")

    def _negation(self, found: list[Clause], parts: list[Part]) -> Verdict:
        if (
            not any(part.any(EFFECTS | {"keeps"}) for part in parts)
            and len(said := frames(parts, self.scene.index)) == 1
        ):
            frame = said[0]
            if len(frame.mentions) == 2 and self.last.effects:  # "not the kitchen, the hall"
                return self._run([replace(frame, mentions=frame.mentions[1:], roles=frame.roles | {"corrects"})], parts)
        if any(part.any(EFFECTS | NOMINAL) for part in parts) and not any(
            part.any(("unknown", "topic")) for part in parts
        ):
            return declined("turn.dropped", "negation")
        return doubts.talk(parts, "negation")

    def _remark(self, found: list[Clause], parts: list[Part]) -> Verdict:
        """Nothing happens on a remark, unless it complains of the room or announces a scene."""
        index = self.scene.index
        for clause in found:
            if clause.roles & {"past", "negation", "today", "told"} or any("topic" in part for part in parts):
                continue
            said = frames([part.retagged(filler=True) if "reason" in part else part for part in clause.parts], index)
            if len(said) != 1 or (frame := said[0]).unexplained:
                continue
            if doubts.is_a_complaint(frame, clause):
                return self._run([frame], parts)
            is_scene = (
                any((part.get("name") or 0) & index.being("scene") for part in clause.parts) and not frame.effects
            )
            if "impersonal" in clause.opener and (
                is_scene or (frame.implied and frame.is_decisive and not frame.mentions)
            ):
                return self._run([frame], parts)
        return doubts.remark(parts, self.scene)

    def _command(self, found: list[Clause], parts: list[Part]) -> Verdict:
        index = self.scene.index
        said: list[Frame] = []
        for position, clause in enumerate(found):
            if clause.mood is Mood.COMMAND:
                said += [in_the_light_of(frame, found, position, self.scene) for frame in frames(clause.parts, index)]
            elif clause.mood is Mood.NEGATED and said:
                spared = tuple(
                    mention
                    for frame in frames(clause.parts, index)
                    for mention in frame.mentions
                    if mention.has(*NOMINAL, "unknown")
                )
                if not spared:
                    return Verdict(Cancel(), "it was taken back", veto="it was taken back")
                said = [replace(frame, exceptions=frame.exceptions + spared) for frame in said]
            elif (
                clause.mood is Mood.REMARK
                and not said
                and "topic" in clause.roles
                and not clause.roles & {"copula", "subject"}
            ):
                return doubts.talk(parts, "it is about something else")
        if not said:
            return (
                Verdict(Cancel(), "it was taken back", veto="it was taken back")
                if any(part.any(EFFECTS) for part in parts)
                else doubts.talk(parts, None)
            )
        verdict = self._run(said, parts)
        asked = [part for clause in found if clause.mood is Mood.QUESTION for part in clause.parts]
        if asked and isinstance(act := verdict.meaning, Act):
            answer = questions.question(asked, self.scene, verdict.devices)
            if answer and isinstance(answer.meaning, Act):
                return replace(verdict, meaning=replace(act, calls=act.calls + answer.meaning.calls))
        return verdict

    def _run(self, said: list[Frame], parts: list[Part]) -> Verdict:
        scene, last, first = self.scene, self.last, said[0]
        pending = answers.pending_in(scene)
        if pending and len(said) == 1 and (whole := answers.answered(pending, first, scene)):
            self.notes.append("an answer to the last question")
            return Commands(whole, scene, last.all_devices).verdict()
        if len(said) == 1 and not first.effects and not first.unexplained and scene.context.calls:
            if first.has("again") and not any(mention.has(*NOMINAL) for mention in first.mentions):
                calls = tuple(replace(call, origin=Origin.RULES) for call in scene.context.calls)
                return Verdict(Act(calls), "the last calls again", last.all_devices)
            if (
                last.is_question
                and first.has(*NOMINAL)
                and not first.has("verb", "wish")
                and (verdict := questions.again_about(parts, scene, last.all_devices))
            ):
                return verdict
        remark = None
        if (
            len(said) > 1
            and (topic := doubts.topic_of(said[-1].unexplained))
            and said[-1].has("joiner")
            and not said[-1].has(*HEADS)
        ):
            said, remark = said[:-1], phrase(f"cannot.{topic}")
        said = [continued(first, last, scene), *said[1:]]
        if any(frame.unexplained for frame in said):
            return doubts.unexplained(said, scene, last.all_devices)
        if _is_a_reading(said, scene) and (verdict := questions.question(parts, scene, last.all_devices)):
            return verdict
        if _is_a_stray_word(said, bool(last.devices)):
            return doubts.talk(parts, None)
        verdict = Commands(tuple(said), scene, last.all_devices).verdict()
        if isinstance(verdict.meaning, Act):
            return replace(
                verdict, meaning=replace(verdict.meaning, corrects=self._corrects(first, verdict), remark=remark)
            )
        return verdict

    def _corrects(self, frame: Frame, verdict: Verdict) -> bool:
        """Whether the last action was a mistake: it is being redone with another target or value."""
        assert isinstance(verdict.meaning, Act)
        says_so = frame.has("instead") or (frame.has("corrects") and (not frame.has("mild") or not frame.is_decisive))
        if not says_so or not self.last.effects or self.last.is_question:
            return False
        is_same_function = verdict.meaning.calls[0].name == self.scene.context.calls[-1].name
        return (
            not frame.is_decisive
            or is_same_function
            or (verdict.devices == self.last.devices and not frame.has("action"))
        )


def _is_a_reading(said: list[Frame], scene: Scene) -> bool:
    """ "Bedroom temperature" asks what it is."""
    frame, sensors = said[0], scene.index.of_kinds((Kind.SENSOR, Kind.BINARY_SENSOR))
    if len(said) > 1 or frame.is_decisive or frame.has("relation") or (frame.has("verb") and not frame.has("provide")):
        return False
    heads = [scene.index.described(mention.head) for mention in frame.mentions if mention.head]
    return any(part.get("trait") == "temperature" for part in frame.effects) or any(
        head and not head & ~sensors for head in heads
    )


def _is_a_stray_word(said: list[Frame], is_a_follow_up: bool) -> bool:
    """A number, a colour or a room on its own asks for nothing, and "cool" is only praise."""
    frame = said[0]
    if len(said) > 1 or frame.has("verb", "wish", "request", "corrects", "also"):
        return False
    if not frame.effects:
        return not frame.has(*HEADS, "implied")
    if frame.mentions or len(frame.effects) > 1:
        return False
    word, amount = frame.effects[0], frame.effects[0].get("amount")
    if amount and amount.unit is None and amount.relation is None:
        return True
    return ("feel" in word and "white" in word) or (
        word.any(("color", "white", "mode", "amount")) and not is_a_follow_up and not frame.has("polite")
    )
