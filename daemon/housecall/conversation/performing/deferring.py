"""Puts cleared calls off until later, and arranges the end of those that are for a while."""

from collections.abc import Sequence
from itertools import groupby

from housecall.calls.call import RESTORE, Call, Origin
from housecall.calls.refusal import Refusal
from housecall.calls.when import When
from housecall.conversation.performing.reversal import ending
from housecall.conversation.replies.reports import deeds
from housecall.conversation.replies.wording import names
from housecall.conversation.scene import Scene
from housecall.functions.device_function import DeviceFunction
from housecall.guard.guard import Cleared, Guard, Refused, Verdict
from housecall.languages.language import Language, Phrase, phrase
from housecall.schedules.book import Book, Change
from housecall.schedules.wording import Wording
from housecall.store.schedules import Entry, Step
from housecall_devices.home import Home

_MOST_NOTICES_TOLD = 3


class Deferrer:
    def __init__(self, book: Book, wording: Wording, guard: Guard, home: Home, language: Language) -> None:
        self.book = book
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
            if self.book.fault:
                raise Refusal("cannot_schedule", what=what, why=self.book.fault)
            for when in filter(None, (verdict.call.start, verdict.call.end)):
                self.book.due(when)
        except Refusal as refusal:
            return Refused(verdict.call, refusal.reason)
        return verdict

    def plan(self, cleared: Sequence[Cleared]) -> object:
        """What calls with the same times are to do, and when."""
        call = cleared[0].call
        when, end = call.start and self._wording.when(call.start), self._wording.lasting(call.end)
        return phrase("when.what" if when else "when.what_now", what=deeds(cleared), when=when, end=end)

    async def store(self, scene: Scene, cleared: Sequence[Cleared]) -> list[Phrase] | None:
        """Returns what to say once the rest has been done, or None if nothing is to be done."""
        warnings: list[Phrase] = []
        try:
            async with self.book.writing:
                ends = [self._end_of(scene, one, warnings) for one in cleared if one.call.end and not one.call.start]
                alike = groupby(cleared, key=lambda one: (one.call.start, one.call.end))
                later = [self._put_off(scene, start, list(these)) for (start, _), these in alike if start]
                if entries := [*filter(None, ends), *later]:
                    await self.book.change(scene.turn.request.conversation, entries)
        except Refusal as refusal:
            _refuse(scene, refusal)
            return None
        return [*map(self._wording.standing, entries), *warnings]

    async def take_back(self, scene: Scene, change: Change, aloud: bool = True) -> None:
        try:
            went, back = await self.book.take_back(change)
        except Refusal as refusal:
            _refuse(scene, refusal)
            return
        told = [self._wording.cancelled(went)] * bool(went) + [*map(self._wording.standing, back[:_MOST_NOTICES_TOLD])]
        for sentence in (told or [phrase("turn.cannot_undo")]) if aloud else ():
            scene.say(sentence)

    async def tell_notices(self, scene: Scene) -> None:
        """What was missed or failed while nobody was listening."""
        if not (notices := {key: text for key, text in self.book.notices.items() if key not in self.book.under_way}):
            return
        for text in list(notices.values())[:_MOST_NOTICES_TOLD]:
            scene.say(text)
        if len(notices) > _MOST_NOTICES_TOLD:
            scene.say(phrase("schedule.more_missed", count=len(notices) - _MOST_NOTICES_TOLD))
        async with self.book.writing:
            await self.book.record({}, dict.fromkeys(notices))

    def _put_off(self, scene: Scene, start: When, cleared: Sequence[Cleared]) -> Entry:
        label = self._language.say(deeds(cleared))
        return self._entry(scene, label, start, list(map(_step, cleared)))

    def _end_of(self, scene: Scene, cleared: Cleared, told: list[Phrase]) -> Entry | None:
        end, devices = cleared.call.end, {device.id for device in cleared.devices}
        assert end
        for entry in self.book.entries.values():  # said again, it still ends as things were before the first time
            if entry.ends == cleared.call.name and devices == {key for step in entry.steps for key in step.devices}:
                return self.book.timed(entry, end)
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
        last = tuple({order.device: order for order in orders}.values())
        label = self._language.say(deeds([Cleared(Call(RESTORE, origin=Origin.SCHEDULE), orders=last)]))
        secures = any(map(self._guard.is_sensitive, cleared.orders))  # the yes was given to the end as well
        steps = [
            Step(name=RESTORE, arguments=dict(o.change), devices={o.device.id: o.device.name}, confirmed=secures)
            for o in orders
        ]
        return self._entry(scene, label, end, steps).but(ends=cleared.call.name)

    def _entry(self, scene: Scene, label: str, when: When, steps: list[Step]) -> Entry:
        entry = self.book.draft("command", label, when, scene.area, scene.turn.request.text, steps)
        return self.book.in_place_of_its_twin(entry)


def _step(cleared: Cleared) -> Step:
    # "Everything" depends on what is running at the time. Any other target is settled now.
    is_settled = isinstance(cleared.function, DeviceFunction) and len(cleared.function.kinds) == 1
    return Step(
        name=cleared.call.name,
        arguments=dict(cleared.call.arguments),
        devices={device.id: device.name for device in cleared.devices if is_settled},
        confirmed=cleared.sensitive,
        end=str(cleared.call.end) if cleared.call.end else None,
    )


def _refuse(scene: Scene, refusal: Refusal) -> None:
    scene.say(refusal.reason)
    scene.troubled = True
