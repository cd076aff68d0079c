"""Puts cleared calls off until later, and arranges the end of those that are for a while."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from housecall.calls.call import RESTORE, Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.conversation.execution.reversal import ending
from housecall.conversation.replies.reports import describe_calls
from housecall.conversation.replies.wording import names
from housecall.conversation.turn_state import TurnState
from housecall.guard.guard import Cleared, Guard, Refused, Verdict
from housecall.languages.language import Language, Phrase, in_every_language, phrase
from housecall.schedules.schedules import ScheduleChange, Schedules
from housecall.schedules.shut_offs import shut_traits
from housecall.schedules.steps import call_of, step_of
from housecall.schedules.wording import Wording
from housecall.store.schedules import Entry, Step
from housecall_devices.home import Home
from housecall_devices.orders import WENT_WELL, Order

_MOST_NOTICES_TOLD = 3


class Deferrer:
    def __init__(self, schedules: Schedules, wording: Wording, guard: Guard, home: Home, language: Language) -> None:
        self.schedules = schedules
        self._wording = wording
        self._guard = guard
        self._home = home
        self._language = language

    def checked(self, verdict: Verdict) -> Verdict:
        """So that nobody is asked for a yes to what cannot be kept."""
        if isinstance(verdict, Refused):
            return verdict
        try:
            if verdict.call.end and not verdict.orders:
                raise Refusal("not_for_a_while")
            what = self.plan([verdict])
            if self.schedules.fault:
                raise Refusal("cannot_schedule", what=what, why=self.schedules.fault)
            for when in filter(None, (verdict.call.start, verdict.call.end)):
                self.schedules.due(when)
        except Refusal as refusal:
            return Refused(verdict.call, refusal.reason)
        return verdict

    def plan(self, cleared: Sequence[Cleared]) -> object:
        """What calls with the same times are to do, and when."""
        call = cleared[0].call
        when, end = call.start and self._wording.when(call.start), self._wording.lasting(call.end)
        return phrase("when.what" if when else "when.what_now", what=describe_calls(cleared), when=when, end=end)

    async def store(self, state: TurnState, cleared: Sequence[Cleared]) -> list[Phrase] | None:
        """Returns what to say once the rest has been done, or None if nothing is to be done."""
        warnings: list[Phrase] = []
        try:
            async with self.schedules.writing:
                ends = [self._end_of(state, one, warnings) for one in cleared if one.call.end and not one.call.start]
                alike = groupby(cleared, key=lambda one: (one.call.start, one.call.end))
                at_once = [one for one in (*cleared, *state.left.held) if not one.call.start]
                later = [self._put_off(state, start, list(these), at_once) for (start, _), these in alike if start]
                if entries := [*filter(None, ends), *later]:
                    await self.schedules.change(state.turn.request.conversation, entries)
        except Refusal as refusal:
            _refuse(state, refusal)
            return None
        return [*map(self._wording.describe, entries), *warnings]

    async def take_back(self, state: TurnState, change: ScheduleChange, aloud: bool = True) -> None:
        """After the devices have been put back. One that could not be keeps its shut-off."""
        latest = {outcome.order.device.id: outcome for outcome in state.turn.outcomes}.values()
        still_open = {one.order.device.id for one in latest if one.status not in WENT_WELL}
        try:
            went, back = await self.schedules.take_back(change, still_open)
        except Refusal as refusal:
            _refuse(state, refusal)
            return
        told = [self._wording.cancelled(went)] * bool(went) + self._wording.describe_all(back) if aloud else []
        if any(entry.id in change.before and not change.before[entry.id] for entry in self.schedules.entries.values()):
            told.append(phrase("shut_off.still_trying"))
        for sentence in told or [phrase("turn.cannot_undo")] * (aloud and not latest):
            state.say(sentence)

    def tell_notices(self, state: TurnState) -> None:
        """What was missed or failed while nobody was listening. The rest wait for later replies."""
        untold = self.schedules.untold()
        urgent_first = sorted(untold, key=lambda key: key not in self.schedules.unconfirmed)
        state.turn.notices = {key: untold[key] for key in urgent_first[:_MOST_NOTICES_TOLD]}
        for key, text in state.turn.notices.items():
            state.say(text)
            if key in self.schedules.unconfirmed:
                state.say(phrase("shut_off.still_trying"))
        if len(untold) > _MOST_NOTICES_TOLD:
            state.say(phrase("schedule.more_missed", count=len(untold) - _MOST_NOTICES_TOLD))

    async def forget_notices(self, told: Mapping[int, str]) -> None:
        async with self.schedules.writing:
            await self.schedules.record(
                {}, {key: None for key, text in told.items() if self.schedules.notices.get(key) == text}
            )

    def orders_of(self, steps: Sequence[Step]) -> list[Order]:
        verdicts = self._guard.check(list(map(call_of, steps)), None, Evidence())
        return [order for verdict in verdicts if isinstance(verdict, Cleared) for order in verdict.orders]

    def label_of(self, steps: Sequence[Step]) -> str | None:
        """For a stored end. None while one of its devices is not there."""
        orders = self.orders_of(steps)
        return self._language.say(self._label(orders)) if len(orders) == len(steps) else None

    def _label(self, orders: Iterable[Order]) -> object:
        """For an end, which is told by where each device ends up."""
        last = tuple({order.device: order for order in orders}.values())
        return describe_calls([Cleared(Call(RESTORE, origin=Origin.SCHEDULE), orders=last)])

    def _put_off(self, state: TurnState, start: When, cleared: Sequence[Cleared], at_once: Sequence[Cleared]) -> Entry:
        label, orders = describe_calls(cleared), [order for one in cleared for order in one.orders]
        started = {order.device: one.call.name for one in at_once for order in one.orders}
        is_plain = all(one.orders and not one.call.end for one in cleared) and not start.repeats
        if is_plain and all(order.device in started and shut_traits(order.change) for order in orders):
            # "On now, and off in an hour" is "on for an hour".
            return self._entry(state, label, start, _restoring(orders, False)).but(ends=started[orders[0].device])
        return self._entry(state, label, start, list(map(step_of, cleared)))

    def _end_of(self, state: TurnState, cleared: Cleared, told: list[Phrase]) -> Entry | None:
        end, devices = cleared.call.end, {device.id for device in cleared.devices}
        assert end
        for entry in self.schedules.entries.values():  # said again, it still ends as things were before the first time
            if entry.ends == cleared.call.name and devices == {key for step in entry.steps for key in step.devices}:
                return self.schedules.timed(entry, end).but(label=self.label_of(entry.steps) or entry.label)
        planned = {order.device: ending(order, self._home.believed(order.device)) for order in cleared.orders}
        if lost := [device for device, orders in planned.items() if orders is None]:
            told.append(phrase("schedule.cannot_put_back", devices=names(lost)))
        if unchanged := [device for device, orders in planned.items() if orders == []]:
            told.append(phrase("schedule.was_so_already", devices=names(unchanged)))
        orders = [order for orders in planned.values() for order in orders or ()]
        if opened := [order.device for order in orders if self._guard.is_sensitive(order)]:
            told.append(phrase("schedule.will_not_open", devices=names(opened)))
        if not (orders := [order for order in orders if order.device not in opened]):
            return None
        secures = any(map(self._guard.is_sensitive, cleared.orders))  # the yes was given to the end as well
        return self._entry(state, self._label(orders), end, _restoring(orders, secures)).but(ends=cleared.call.name)

    def _entry(self, state: TurnState, label: object, when: When, steps: list[Step]) -> Entry:
        entry = self.schedules.draft(
            "command", self._language.say(label), when, state.area, state.turn.request.text, steps
        )
        return self.schedules.replacing_its_duplicate(entry.but(labels=in_every_language(label)))


def _restoring(orders: Iterable[Order], confirmed: bool) -> list[Step]:
    return [
        Step(name=RESTORE, arguments=dict(o.change), devices={o.device.id: o.device.spoken_name}, confirmed=confirmed)
        for o in orders
    ]


def _refuse(state: TurnState, refusal: Refusal) -> None:
    state.say(refusal.reason)
    state.is_incomplete = True
