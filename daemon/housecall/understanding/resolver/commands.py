"""From the commands of one sentence to its calls. If any is not understood, none is acted on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from housecall.calls.call import Call, Origin
from housecall.calls.refusal import Refusal
from housecall.languages.language import Phrase, phrase
from housecall.schedules.phrasing.expression import TimeExpression
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices
from housecall.understanding.meaning import Act, Ask, Context, Decline, Pending, Talk
from housecall.understanding.parser.intents import (
    ANNOUNCEMENTS,
    BEYOND,
    CALCULATIONS,
    CLOCK,
    DEVICE_ORDERS,
    EXISTING_AUTOMATIONS,
    EXISTING_SCHEDULES,
    LISTS,
    MUSIC,
    NEW_SCHEDULES,
    SEARCHES,
    VOLUME,
    WAITING,
)
from housecall.understanding.resolver import misses, weather
from housecall.understanding.resolver.announcements import resolve_announcement
from housecall.understanding.resolver.automations import AutomationResolver
from housecall.understanding.resolver.backing import against_its_complaint
from housecall.understanding.resolver.calculations import resolve_calculation
from housecall.understanding.resolver.existing_automations import as_about_an_automation, resolve_existing_automation
from housecall.understanding.resolver.follow_ups import LastTurn, continued
from housecall.understanding.resolver.house_questions import resolve_house_question
from housecall.understanding.resolver.lists import as_a_list_follow_up, resolve_list, with_shared_lists
from housecall.understanding.resolver.merging import merged
from housecall.understanding.resolver.music import for_another_device, resolve_music, says_play
from housecall.understanding.resolver.orders import resolve_order
from housecall.understanding.resolver.questions import resolve_question
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolution,
    Resolved,
    Unresolved,
    Why,
    declined,
    talk,
)
from housecall.understanding.resolver.schedules import ScheduleResolver
from housecall.understanding.resolver.searches import resolve_search
from housecall.understanding.resolver.time_and_date import as_a_time_question, resolve_time_or_date
from housecall.understanding.resolver.timing import PHRASE, Timeline, can_wait, with_shared_times
from housecall.understanding.resolver.tools import is_users_own, left_to_a_model, resolve_tool
from housecall.understanding.resolver.volume import redirected, resolve_volume
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.titles import with_its_whole_title
from housecall_devices.device import SENSORS

_UNCLEAR: dict[str, Why] = {
    "target": "unclear_target",
    "schedule": "unclear_target",
    "automation": "unclear_target",
    "value": "unclear_value",
    "text": "unclear_value",
}
_SCHEDULES = NEW_SCHEDULES | EXISTING_SCHEDULES
_NAMED_LIKE_FUNCTIONS = MUSIC | LISTS | CLOCK | CALCULATIONS | BEYOND.keys()


@dataclass(frozen=True, slots=True)
class CommandResolver:
    schedules: ScheduleResolver
    where: ParseContext
    last: LastTurn
    remarks: Sequence[Command] = ()

    def in_context(self, command: Command) -> Command:
        """What the first command of a sentence means after the turn before."""
        where = self.where
        reread = as_about_an_automation(command, where) or as_a_list_follow_up(command, where)
        if reread := reread or as_a_time_question(command, where) or self.schedules.as_about_a_schedule(command, where):
            return reread
        command = continued(redirected(command, where), self.last, where.index)
        if command.intent != "fragment":
            return command
        if command.values and not command.time.is_later and (command.names_a_target or self.last.devices):
            is_bare = all(value.number is not None and not value.unit for value in command.values)
            return command if is_bare and not command.names_a_target else replace(command, intent="set")
        sensors = where.index.of_kinds(SENSORS)
        heads = [where.index.described(mention.head) for mention in command.mentions if mention.head]
        is_a_reading = command.cues.has("trait", "temperature") or any(one and not one & ~sensors for one in heads)
        return replace(command, intent="state") if is_a_reading else command

    def resolution(self, commands: Sequence[Command]) -> Resolution:
        results: list[Resolved] = []
        commands = [
            with_its_whole_title(command, self.where.index) for command in with_shared_lists(commands, self.remarks)
        ]
        try:
            if any(command.intent in WAITING for command in commands):
                knows_the_sun = self.schedules.clock.knows_the_sun
                return AutomationResolver(self.where, self._as_if, self.last.all_devices, knows_the_sun).resolution(
                    commands
                )
            for command in commands:
                referent = next((one.devices for one in reversed(results) if one.devices), self.last.all_devices)
                results.append(
                    self._beside_others(command, referent) if len(commands) > 1 else self.one(command, referent)
                )
            commands, done, results = with_shared_times(commands, results), results, []
            timeline = Timeline(self.schedules.clock, [])
            for command, result in zip(commands, done, strict=True):
                if result.calls:
                    timeline.add(command, result, results[-1] if results else None)
                results.append(result)
            return self._of_calls(commands, results, merged(timeline.calls, self.where))
        except Question as question:
            return self.asking(question, commands, len(results))
        except Refusal as refusal:
            return Resolution(Decline(refusal.reason), "later", veto="later")
        except Unresolved as unresolved:
            return misses.with_a_hint_about_locks(unresolved.resolution, commands[len(results) :][:1], self.where)

    def _as_if(self, commands: Sequence[Command], room: str | None, it: Devices) -> Resolution:
        where = replace(self.where, area=room, context=Context())
        return replace(self, where=where, last=LastTurn(None, it, it)).resolution(commands)

    def asking(self, question: Question, commands: Sequence[Command], position: int) -> Resolution:
        index, why = self.where.index, _UNCLEAR.get(question.wants, "unclear_time")
        asked, wants, choices = question.question, question.wants, question.choices
        pending = Pending(tuple(commands), position, wants, asked, choices, question.mention, index.revision)
        devices = union(index.having("id", choice) for choice in choices) if wants in ("target", "value") else 0
        return Resolution(Ask(asked), why, devices, veto=why, pending=pending)

    def one(self, command: Command, referent: Devices) -> Resolved:
        """Raises `Question`, `Refusal` or `Unresolved`."""
        where = self.where
        command = for_another_device(against_its_complaint(redirected(command, where)), where, referent)
        intent = command.intent
        if intent == PHRASE:
            return Resolved(list(command.calls))
        if intent in _NAMED_LIKE_FUNCTIONS and is_users_own(where.catalog.get(intent)):
            raise left_to_a_model(intent)
        if order := resolve_music(command, where, referent) or self._order(command, referent):
            return self._at_the_same_time(command, order) if can_wait(command) else order
        if intent in ("state", "get_weather"):
            return self._question(command, referent)
        if intent in _SCHEDULES:
            return self.schedules.resolve(command, where)
        if intent in VOLUME:
            return resolve_volume(command, where)
        if intent in SEARCHES:
            return resolve_search(command, where)
        if intent in EXISTING_AUTOMATIONS:
            return resolve_existing_automation(command, where)
        if intent in where.catalog and not is_users_own(where.catalog[intent]):
            return self._for_its_function(command)
        if intent in BEYOND:
            raise Unresolved(declined(f"cannot.{BEYOND[intent]}", "beyond"))
        return self._follow_up(command, referent)

    def _order(self, command: Command, referent: Devices) -> Resolved | None:
        if command.intent not in DEVICE_ORDERS:
            return None
        result = resolve_order(command, self.where, referent)
        # "Play Lights Out" works no light unasked, however the parser took it.
        return replace(result, doubt="guess") if says_play(command) else result

    def _for_its_function(self, command: Command) -> Resolved:
        if command.intent in CALCULATIONS:
            return resolve_calculation(command, self.where)
        for intents, resolve in (
            (LISTS, resolve_list),
            (CLOCK, resolve_time_or_date),
            (ANNOUNCEMENTS, resolve_announcement),
        ):
            if command.intent in intents:
                return resolve(command, self.where, self.schedules.clock)
        return resolve_tool(command, self.where.catalog[command.intent])

    def _question(self, command: Command, referent: Devices) -> Resolved:
        if command.intent == "get_weather":
            if reading := weather.as_a_sensor_reading(command, self.where):
                return resolve_question(reading, self.where, referent)
            return weather.resolve_weather(command, self.remarks, self.where)
        try:
            return resolve_house_question(command, self.where, referent) or resolve_question(
                command, self.where, referent
            )
        except Unresolved:
            if not weather.is_about_outside(command):
                raise
        return weather.resolve_weather(command, self.remarks, self.where)

    def _follow_up(self, command: Command, referent: Devices) -> Resolved:
        where = self.where
        calls = [replace(call, origin=Origin.RULES) for call in where.context.calls]
        if command.cues.has("now") and not command.names_a_target and any(call.start for call in calls):
            return Resolved([replace(call, start=None) for call in calls if call.start], referent, corrects=True)
        if command.intent == "again" and calls:
            return Resolved(calls, referent)
        is_of_the_home = any(
            mention.head or (mention.places and not mention.is_unknown) for mention in command.mentions
        )
        if command.intent == "fragment" and command.quotes and not (is_of_the_home or command.values):
            if any(call.name == weather.GET_WEATHER for call in calls):
                return weather.resolve_weather(command, (), where)
        elif command.intent == "fragment" and any(mention.head or mention.site for mention in command.mentions):
            return resolve_order(command, where, referent)
        raise Unresolved(talk("no_device"))

    def _at_the_same_time(self, command: Command, result: Resolved) -> Resolved:
        """After "the lamp off in ten minutes", "and the fan" is for then as well."""
        last = self.where.context.calls[-1:]
        is_amended = bool(last and last[0].start and command.values and not command.names_a_target)  # "make it fifty"
        leans_on_it = command.cues.has("backed") or command.corrects or is_amended
        if last and leans_on_it and command.time == TimeExpression() and not command.cues.has("now"):
            result.calls = [replace(call, start=last[0].start, end=last[0].end) for call in result.calls]
            result.corrects |= is_amended
        return result

    def _beside_others(self, command: Command, referent: Devices) -> Resolved:
        """What is beyond us is said to be so, and the rest of the sentence still runs."""
        try:
            return self.one(command, referent)
        except Unresolved as unresolved:
            meaning = unresolved.resolution.meaning
            if isinstance(meaning, Decline) and unresolved.resolution.why == "beyond":
                return Resolved(remarks=[meaning.reason])
            if isinstance(meaning, Talk) and not can_wait(command) and command.intent != "fragment":
                return Resolved(remarks=[phrase("miss.rest", words=command.said)])
            raise

    def _of_calls(
        self, commands: Sequence[Command], results: Sequence[Resolved], calls: tuple[Call, ...]
    ) -> Resolution:
        remark = _together([remark for result in results for remark in result.remarks])
        if not calls:
            assert remark
            return Resolution(Decline(remark), "beyond", veto="beyond")
        doubt = next((result.doubt for result in results if result.doubt), None)
        leans_on_the_last = commands[0].intent == "again" or commands[0].cues.has("backed")
        if any(one.cues.has("doubted") for one in commands) or (leans_on_the_last and self.where.context.is_doubtful):
            doubt = "guess"
        devices = union(result.devices for result in results)
        is_for_later = any(call.start or call.end for call in calls)
        veto = "later" if is_for_later else "question" if all(call.name == "get_state" for call in calls) else None
        told = tuple(key for result in results for key in result.schedules)
        act = Act(calls, results[0].corrects or self._corrects(commands[0], calls[0], results[0].devices), remark)
        return Resolution(act, doubt or "whole", devices, veto, is_doubtful=bool(doubt), schedules=told)

    def _corrects(self, command: Command, call: Call, devices: Devices) -> bool:
        """Whether the last action was a mistake: it is being redone with another target or value."""
        last = self.last
        if not (command.corrects and can_wait(command) and last.command) or last.command.intent == "state":
            return False
        if command.cues.has("also") or any(mention.has("also") for mention in command.mentions):
            return False
        is_a_new_value = devices == last.devices and bool(command.values)
        return command.cues.has("backed") or is_a_new_value or call.name == self.where.context.calls[-1].name


def _together(remarks: list[Phrase]) -> Phrase | None:
    different = [*{remark.key: remark for remark in remarks}.values()]
    return (
        phrase("turn.both", first=different[0], second=different[1]) if different[1:] else next(iter(different), None)
    )
