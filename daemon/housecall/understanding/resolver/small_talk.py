"""Sentences about the conversation itself: yes, no, stop, undo, never mind, and "what can you do?"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call
from housecall.functions.kinds import KINDS, Stops, kinds_that
from housecall.languages.language import phrase
from housecall.understanding.exact_phrases import FOR_A_PLAYER
from housecall.understanding.halting import MotionTracker
from housecall.understanding.home.index import union
from housecall.understanding.meaning import Act, Answer, Cancel, Hesitation, Undo
from housecall.understanding.parser.parse import Slot
from housecall.understanding.resolver.addressing import address_of
from housecall.understanding.resolver.answers import choices_of, pending_in
from housecall.understanding.resolver.backing import BACKED
from housecall.understanding.resolver.commands import CommandResolver
from housecall.understanding.resolver.existing_automations import just_made
from housecall.understanding.resolver.music import heard
from housecall.understanding.resolver.resolution import Question, Resolution, Why, declined
from housecall.understanding.resolver.schedules import STOP_RINGING
from housecall.understanding.resolver.volume import SET_VOLUME
from housecall.understanding.slots.command import Command
from housecall_devices.device import Kind

_MOST_KINDS_READ_OUT = 5
_TOOLS = ("set_timer", "add_to_list", "get_weather", "search_web", "search_documents")
_RUNNING = kinds_that(lambda kind: kind.stops >= Stops.AS_IT)
_SILENCING = ("stop", "stop_it", "enough", "hush", "okay", "thanks", "cancel_it", "dismiss")
_TAKEN_BACK = Resolution(Cancel(), "taken_back", veto="taken_back")


@dataclass(frozen=True, slots=True)
class SmallTalk:
    commands: CommandResolver
    motion: MotionTracker

    def of_intents(self, intents: Sequence[str]) -> Resolution:
        """As the parser found them. A yes never comes from that."""
        kind = next(
            kind for kind in ("undo", "cancel", "no", "hush", "help", "pardon", "yes", "thanks") if kind in intents
        )
        return self._help() if kind == "help" else self.of_a_phrase("pardon" if kind == "yes" else kind) or _TAKEN_BACK

    def of_a_phrase(self, kind: str) -> Resolution | None:
        """`kind` is a key of `phrases.toml`. None leaves it to the parser."""
        if self.commands.schedules.operations.ringer.ringing and kind in (*_SILENCING, "snooze"):
            return Resolution(Act((Call("snooze") if kind == "snooze" else STOP_RINGING,)), "ringing")
        if kind in ("yes", "okay", "no", "pardon"):
            return self._answer(kind)
        if kind in ("stop", "stop_it", "enough", "hush"):
            return self._stop(kind)
        if kind in ("cancel", "cancel_it", "cancel_all"):
            return self._cancel(kind)
        if kind == "undo":
            return self._undo()
        context = self.commands.where.context
        if kind in FOR_A_PLAYER and not (context.pending or context.schedules):  # "skip it" may be for an alarm
            return self._for_a_player(kind)
        return declined("courtesy.welcome", "thanks") if kind == "thanks" else None

    def _answer(self, kind: str) -> Resolution:
        commands, where = self.commands, self.commands.where
        if pending := pending_in(where):
            if kind == "no":
                return Resolution(Cancel(), "turned_down", veto="answer")
            if pending.wants == "yes" and kind != "pardon":
                return commands.resolution(pending.commands)
            question = Question(pending.question, pending.wants, pending.choices, pending.mention)
            return commands.asking(question, pending.commands, pending.position)  # a yes says neither which nor when
        if (
            kind == "no"
            and where.context.are_new
            and (standing := commands.schedules.offer_to_cancel(frozenset(), True, where))
        ):
            return commands.asking(standing[1], standing[:1], 0)
        if kind == "pardon":
            return Resolution(Hesitation(), "hesitates", veto="hesitates")
        return Resolution(Answer(kind != "no"), "answer", veto="answer")

    def _stop(self, kind: str) -> Resolution | None:
        """ "Stop it" is an order just after a fan was started, but not after a light."""
        commands, where = self.commands, self.commands.where
        running, pending = where.index.of_kinds(_RUNNING), pending_in(where)
        if kind == "stop" and pending and pending.wants == "value" and choices_of(pending, where) & running:
            return None
        if kind == "stop_it" and commands.last.devices & running:
            return commands.resolution([Command("stop")])
        halts = self.motion.halts(where.area, where.context.calls, only_the_latest=kind == "enough")
        if halts and kind != "hush":
            return Resolution(
                Act(tuple(halts.values())), "halts", union(where.index.having("id", one) for one in halts)
            )
        is_for_the_talk = where.is_sounding or pending or where.context.asked or kind in ("hush", "enough")
        paused = None if is_for_the_talk else self._for_a_player("pause_music", "halts")
        return paused or Resolution(Cancel(), "stop", veto="stop")

    def _for_a_player(self, function: str, why: Why = "whole") -> Resolution | None:
        """A word or two are too few for the parser to be sure of, but plain while music plays or was just paused."""
        where, last = self.commands.where, self.commands.last
        if function == "resume_music":
            players = last.devices if [call.name for call in where.context.calls[-1:]] == ["pause_music"] else 0
        else:
            players = heard(where, last.devices)
        addresses = [address_of(one, where.index.everything, where.index) for one in where.index.listed(players)]
        return Resolution(Act(tuple(Call(function, one) for one in addresses)), why, players) if players else None

    def _cancel(self, kind: str) -> Resolution:
        commands, context = self.commands, self.commands.where.context
        pending = pending_in(commands.where)
        if pending:
            return (
                commands.resolution(pending.commands) if (pending.wants, kind) == ("yes", "cancel_it") else _TAKEN_BACK
            )
        if kind == "cancel_all":
            if not commands.schedules.operations.schedules.entries:
                return _TAKEN_BACK
            everything = Command(
                "cancel_schedule",
                cues=BACKED,
                quotes=((Slot.TARGET, commands.schedules.operations.chooser.word("all")),),
            )
            resolution = commands.resolution([everything])
            return replace(resolution, why="guess", is_doubtful=True)
        if just_made(commands.where):
            return self._undo()
        if context.are_new or (context.are_new is not None and kind == "cancel"):
            return self._undo()
        if kind == "cancel_it" and commands.schedules.focus(commands.where):
            return commands.resolution([Command("cancel_schedule", cues=BACKED)])
        return _TAKEN_BACK

    def _undo(self) -> Resolution:
        where = self.commands.where
        if (before := where.context.volume_before) is not None:
            return Resolution(Act((Call(SET_VOLUME, {"percent": before}),)), "undo")
        pending = pending_in(where)
        return _TAKEN_BACK if pending and pending.wants == "time" else Resolution(Undo(), "undo", veto="undo")

    def _help(self) -> Resolution:
        where, index = self.commands.where, self.commands.where.index
        kinds = [kind for kind in KINDS if KINDS[kind].is_in_help and index.having("kind", kind)][:_MOST_KINDS_READ_OUT]
        if not kinds:
            return declined("help.empty", "help")
        offers = [phrase(f"help.{what}") for what in (*kinds, *(tool for tool in _TOOLS if tool in where.catalog))]
        switchable = index.of_kinds((Kind.LIGHT, Kind.SWITCH, Kind.FAN))
        if examples := index.listed(switchable & where.here or switchable):
            return declined("help.with_example", "help", offers=offers, device=examples[0].spoken_name)
        return declined("help.plain", "help", offers=offers)
