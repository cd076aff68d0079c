"""Decides what a tagged sentence is: talk, a question, a remark, a command, or a command that must not run."""

from dataclasses import dataclass, replace

from housecall.calls.call import Origin
from housecall.languages.language import Phrase, phrase
from housecall.understanding.meaning import Act, Cancel
from housecall.understanding.rules.declining import doubts
from housecall.understanding.rules.declining.double_meanings import is_for_someone_else, may_be_no_order
from housecall.understanding.rules.follow_ups import answers
from housecall.understanding.rules.follow_ups.recall import Recalled, continued
from housecall.understanding.rules.frames.asides import in_the_light_of
from housecall.understanding.rules.frames.frame import Frame
from housecall.understanding.rules.frames.framing import frames
from housecall.understanding.rules.home.index import Devices
from housecall.understanding.rules.planning import questions
from housecall.understanding.rules.planning.commands import Commands
from housecall.understanding.rules.sentences.clauses import Clause, Mood
from housecall.understanding.rules.sentences.narration import (
    tells_what_came_of_it,
    tells_what_happened,
    tells_what_ought_to_be,
)
from housecall.understanding.rules.sentences.reservations import takes_back
from housecall.understanding.rules.verdict import Halt, Scene, Verdict, declined
from housecall.understanding.rules.words.parts import EFFECTS, HEADS, NOMINAL, Part, has, values
from housecall_devices.device import Kind

_FOR_SOMEONE_ELSE = declined("miss.person", "person")
_TAKEN_BACK = Verdict(Cancel(), "taken_back", veto="taken_back")


@dataclass(frozen=True, slots=True)
class Interpreter:
    scene: Scene
    last: Recalled
    parts: list[Part]
    notes: list[Phrase]

    def verdict(self, found: list[Clause]) -> Verdict:
        """`found` are the clauses of the parts, and of any remarks that were set aside."""
        try:
            return self._of_clauses(found)
        except Halt as halt:
            return halt.verdict

    def _of_clauses(self, found: list[Clause]) -> Verdict:
        moods = {clause.mood for clause in found}
        asked = [part for clause in found if clause.mood is Mood.QUESTION for part in clause.parts]
        if has(self.parts, "hearsay") or Mood.MUSING in moods:
            return doubts.talk(self.parts, "musing" if Mood.MUSING in moods else "hearsay")
        if asked and Mood.COMMAND not in moods:
            return self._question(asked)
        timed = (clause for clause in found if not (clause.mood is Mood.QUESTION and "topic" in clause.roles))
        if has(self.parts, "condition") or any("later" in c.roles and not c.set_aside for c in timed):
            return doubts.not_now(found)
        if (has(self.parts, "bygone") and self.parts[-1].text.endswith("了")) or tells_what_happened(found):
            return doubts.talk(self.parts, "past")
        if tells_what_ought_to_be(found) or tells_what_came_of_it(found):
            return doubts.talk(self.parts, "no_order")
        if Mood.COMMAND in moods:
            if found[-1].mood is Mood.QUESTION and takes_back(found[-1].parts):  # a question lets any words by
                return _TAKEN_BACK
            return self._with_question(self._command(found), asked)
        return self._negation() if Mood.NEGATED in moods else self._remark([c for c in found if not c.set_aside])

    def _question(self, asked: list[Part]) -> Verdict:
        verdict = questions.question(asked, self.scene, self.last.all_devices)
        if not (verdict and isinstance(verdict.meaning, Act)) and questions.is_of_the_weather(asked):
            return doubts.beyond_us("weather")
        return verdict or doubts.talk(self.parts, "question")

    def _with_question(self, verdict: Verdict, asked: list[Part]) -> Verdict:
        """ "Lights off, and is the door locked?"."""
        if asked and isinstance(act := verdict.meaning, Act):
            answer = questions.question(asked, self.scene, verdict.devices)
            if answer and isinstance(answer.meaning, Act):
                return replace(verdict, meaning=replace(act, calls=act.calls + answer.meaning.calls))
        return verdict

    def _negation(self) -> Verdict:
        parts = self.parts
        said = [] if has(parts, *EFFECTS, "keeps", "verb") else frames(parts, self.scene.index)
        if self.last.effects and len(said) == 1 and len(said[0].mentions) == 2:  # "not the kitchen, the hall"
            return self._run([replace(said[0], mentions=said[0].mentions[1:], roles=said[0].roles | {"corrects"})])
        if has(parts, *EFFECTS, *NOMINAL) and not has(parts, "unknown", "topic"):
            return declined("turn.dropped", "negation")
        return doubts.talk(parts, "negation")

    def _remark(self, found: list[Clause]) -> Verdict:
        """Nothing happens on a remark, unless it complains of the room or announces a scene."""
        index = self.scene.index
        for clause in () if has(self.parts, "topic") else found:
            said = frames([part.retagged(filler=True) if "reason" in part else part for part in clause.parts], index)
            if len(said) != 1 or said[0].unexplained or clause.roles & {"past", "negation", "today", "told"}:
                continue
            frame = said[0]
            names_a_scene = not frame.effects and any(mention.is_a_scene(index) for mention in frame.mentions)
            names_a_treat = frame.implied and frame.is_decisive and not frame.mentions  # "it's tea time"
            if doubts.is_a_complaint(frame, clause) or (
                "impersonal" in clause.opener and (names_a_scene or names_a_treat)
            ):
                return self._run([frame])
        return doubts.remark(self.parts, self.scene)

    def _command(self, found: list[Clause]) -> Verdict:
        said: list[Frame] = []
        for position, clause in enumerate(found):
            own = frames(clause.parts, self.scene.index)
            if clause.mood is Mood.COMMAND:
                said += [in_the_light_of(frame, found, position, self.scene) for frame in own]
            elif clause.mood is Mood.NEGATED and said:  # "but not the lamp"
                spared = tuple(one for frame in own for one in frame.mentions if one.has(*NOMINAL, "unknown"))
                if not spared:
                    return _TAKEN_BACK
                said = [replace(frame, exceptions=frame.exceptions + spared) for frame in said]
            elif (
                not (said or clause.set_aside)
                and "topic" in clause.roles
                and clause.roles.isdisjoint(("copula", "subject", "negation"))
            ):
                return doubts.talk(self.parts, "elsewhere")
        topic = doubts.topic_of(part for clause in found if clause.mood is not Mood.COMMAND for part in clause.parts)
        if topic and any(_is_only_it(frame) for frame in said[:1]):  # "I hate this song, turn it off"
            return doubts.beyond_us(topic)
        if said:
            return self._run(said)
        return _TAKEN_BACK if has(self.parts, *EFFECTS) else doubts.talk(self.parts, None)

    def _run(self, said: list[Frame]) -> Verdict:
        scene, topical, first = self.scene, self.last.all_devices, said[0]
        if len(said) == 1 and (verdict := self._follow_up(first)):
            return verdict
        remark, final = None, said[-1]
        if (
            len(said) > 1
            and final.has("joiner")
            and not final.has(*HEADS)
            and (topic := doubts.topic_of(final.unexplained))
        ):
            said, remark = said[:-1], phrase(f"cannot.{topic}")  # "dim the lights and play a song"
        said = [continued(first, self.last, scene), *said[1:]]
        if any(frame.unexplained for frame in said):
            return doubts.unexplained(said, self.parts, scene, topical)
        if (
            len(said) == 1
            and _is_a_reading(said[0], scene)
            and (verdict := questions.question(self.parts, scene, topical))
        ):
            return verdict
        if len(said) == 1 and _is_a_stray_word(said[0], is_a_follow_up=bool(topical)):
            return doubts.talk(self.parts, None)
        commands = Commands(tuple(said), scene, topical)
        verdict = commands.verdict()
        if isinstance(act := verdict.meaning, Act):
            if is_for_someone_else(said, verdict.devices, scene.index):
                is_simple = len(said) == 1 and len(said[0].mentions) <= 1
                return replace(commands.offer(verdict.devices), why="person") if is_simple else _FOR_SOMEONE_ELSE
            if len(said) == 1 and may_be_no_order(said[0], verdict.devices, scene.index, is_a_follow_up=bool(topical)):
                return commands.offer(verdict.devices)
            corrects = self._corrects(first, act, verdict.devices)
            return replace(verdict, meaning=Act(act.calls, corrects, remark)) if corrects or remark else verdict
        return verdict

    def _follow_up(self, frame: Frame) -> Verdict | None:
        """For an answer to the rules' question, "again", and a question repeated about another room."""
        scene, topical = self.scene, self.last.all_devices
        if (pending := answers.pending_in(scene)) and (whole := answers.answered(pending, frame, scene)):
            self.notes.append(phrase("answers"))
            return Commands(whole, scene, topical).verdict()
        if frame.effects or frame.unexplained or not scene.context.calls:
            return None
        if frame.has("again") and not frame.has(*NOMINAL):
            calls = tuple(replace(call, origin=Origin.RULES) for call in scene.context.calls)
            return Verdict(Act(calls), "again", topical)
        if self.last.is_question and frame.has(*NOMINAL) and not frame.has("verb", "wish"):
            return questions.again_about(self.parts, scene, topical)
        return None

    def _corrects(self, frame: Frame, act: Act, devices: Devices) -> bool:
        """Whether the last action was a mistake: it is being redone with another target or value."""
        if not frame.has("instead", "corrects"):
            return False
        is_a_fragment = not frame.is_decisive
        says_so = frame.has("instead") or is_a_fragment or not frame.has("mild")
        if not says_so or frame.has("adds") or not self.last.effects or self.last.is_question:
            return False
        is_a_new_value = devices == self.last.devices and not frame.has("action")
        return is_a_fragment or is_a_new_value or act.calls[0].name == self.scene.context.calls[-1].name


def _is_only_it(frame: Frame) -> bool:
    return not frame.has("trait", "implied") and not any(one.has(*NOMINAL, "all") for one in frame.mentions)


def _is_a_reading(frame: Frame, scene: Scene) -> bool:
    """ "Bedroom temperature" asks what it is."""
    if frame.is_decisive or frame.has("relation") or (frame.has("verb") and not frame.has("provide")):
        return False
    sensors = scene.index.of_kinds((Kind.SENSOR, Kind.BINARY_SENSOR))
    heads = [scene.index.described(mention.head) for mention in frame.mentions if mention.head]
    return "temperature" in values(frame.effects, "trait") or any(head and not head & ~sensors for head in heads)


def _is_a_stray_word(frame: Frame, is_a_follow_up: bool) -> bool:
    """A number, a colour or a room on its own asks for nothing, and "cool" is only praise."""
    if frame.has("verb", "wish", "request", "corrects", "also"):
        return False
    if not frame.effects:
        return not frame.has(*HEADS, "implied")
    word, amount = frame.effects[0], frame.effects[0].get("amount")
    if frame.mentions or len(frame.effects) > 1:  # 大风扇 only describes one
        return len(frame.effects) == 1 and frame.verb_first and "step" in word and len(word.text) == 1
    if (amount and amount.unit is None and amount.relation is None) or ("feel" in word and "white" in word):
        return True
    return word.any(("color", "white", "mode", "amount")) and not (is_a_follow_up or frame.has("polite"))
