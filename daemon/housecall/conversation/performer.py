"""Takes calls through the guard to the devices, and says what came of them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.conversation.answers import answer
from housecall.conversation.own_calls import run_own
from housecall.conversation.reports import proposal, report
from housecall.conversation.reversal import reversal
from housecall.conversation.session import Held, Session
from housecall.conversation.turn import Turn
from housecall.functions.own import OwnFunction
from housecall.guard.guard import Cleared, Guard, Refused
from housecall.languages.language import Language, Phrase, phrase
from housecall_devices.device import Trait
from housecall_devices.orders import Order, Outcome, Status
from housecall_devices.switchboard import Switchboard

log = logging.getLogger(__name__)
_UNDO = Call("undo", origin=Origin.UNDO)


@dataclass(slots=True)
class Scene:
    """One turn in progress."""

    turn: Turn
    session: Session
    area: str | None
    say: Callable[[Phrase | str], None]
    follows_action: bool = False  # whether the turn before did something that a correction would reverse
    troubled: bool = False  # something was refused, failed or is still to be confirmed
    answers: list[Phrase] = field(default_factory=list)  # to questions about devices


class Performer:
    def __init__(self, guard: Guard, switchboard: Switchboard, language: Language) -> None:
        self._guard = guard
        self._switchboard = switchboard
        self._language = language

    async def look_up(self, device_ids: Iterable[str]) -> None:
        """Asks devices for the state that they have not reported yet."""
        await self._switchboard.refresh(filter(None, map(self._switchboard.home.get, device_ids)))

    async def perform(self, scene: Scene, verdicts: Sequence[Cleared | Refused], confirmed: bool = False) -> None:
        """Run what is cleared, give the reasons for what is not, and hold what needs a yes."""
        cleared = [verdict for verdict in verdicts if isinstance(verdict, Cleared)]
        waiting = [] if confirmed else [one for one in cleared if one.sensitive or one.guessed]
        await self._run(scene, [one for one in cleared if not any(one is other for other in waiting)])
        refused = [verdict for verdict in verdicts if isinstance(verdict, Refused)]
        for refusal in refused:
            scene.turn.explanation.append(f"guard: refused {refusal.call.name}: {refusal.reason.key}")
        for reason in dict.fromkeys(self._language.say(refusal.reason) for refusal in refused):
            scene.say(reason)
        if waiting:
            scene.turn.explanation += [f"guard: {one.call.name} waits for a yes" for one in waiting]
            earlier = scene.session.held.cleared if scene.session.held else ()
            scene.session.held = Held(scene.turn.request.text, (*earlier, *waiting), len(waiting) == len(cleared))
        scene.troubled |= bool(refused or waiting)

    def conclude(self, scene: Scene) -> None:
        """Ends a reply with what the listener must still know or answer."""
        only_misses = not scene.turn.calls and scene.turn.route != "chat"
        if (only_misses or scene.answers) and not self._switchboard.link.connected:
            scene.say(self._broker_fault())  # the likely reason why a device or its state is not known
        if scene.session.held:
            scene.say(proposal(scene.session.held.cleared))

    async def confirm(self, scene: Scene, held: Held) -> None:
        """Run exactly what was asked about, if the devices are still the same."""
        checked = [(one, self._guard.check_orders(one.call, one.orders)) for one in held.cleared]
        await self.perform(scene, [again if isinstance(again, Refused) else one for one, again in checked], True)

    async def undo(self, scene: Scene) -> None:
        if not scene.session.reversals:
            scene.say(phrase("turn.nothing_to_undo"))
        elif orders := scene.session.reversals.pop():
            await self.perform(scene, [self._guard.check_orders(_UNDO, orders)])
        else:
            scene.say(phrase("turn.cannot_undo"))

    async def correct(self, scene: Scene, calls: Sequence[Call], evidence: Evidence) -> None:
        """Reverse the latest action and run `calls` in its place, with no flicker where both set the same thing."""
        back = scene.session.reversals.pop()
        verdicts = self._guard.check(calls, scene.area, evidence, after=back)
        instead = [order for one in verdicts if isinstance(one, Cleared) and not one.sensitive for order in one.orders]
        if back := [order for order in back if not any(_overrides(new, order) for new in instead)]:
            await self.perform(scene, [self._guard.check_orders(_UNDO, back)])
        await self.perform(scene, verdicts)

    async def _run(self, scene: Scene, cleared: Sequence[Cleared]) -> None:
        scene.turn.calls += [one.call for one in cleared]
        home = self._switchboard.home
        before = {order.device.id: home.believed(order.device) for one in cleared for order in one.orders}
        outcomes: list[Outcome] = []
        acted = False
        # Neighbouring device calls go out together, so that they share one wait and can share a group message.
        for has_orders, calls in groupby(cleared, key=lambda one: bool(one.orders)):
            neighbours = list(calls)
            if has_orders:
                outcomes += await self._apply(scene, neighbours)
                acted |= any(one.call.origin is not Origin.UNDO for one in neighbours)
                continue
            for one in neighbours:
                if isinstance(one.function, OwnFunction):
                    await self._run_own(scene, one.function, one)
                    acted = True
                else:
                    await self._switchboard.refresh(one.devices)
                    for sentence in answer(home, one.devices, one.arguments):
                        scene.answers.append(sentence)
                        scene.say(sentence)
        if acted:
            scene.session.reversals.append(reversal(outcomes, before))
            scene.session.just_acted = True

    async def _apply(self, scene: Scene, cleared: list[Cleared]) -> Sequence[Outcome]:
        delivery = await self._switchboard.apply([order for one in cleared for order in one.orders])
        scene.turn.published += delivery.messages
        scene.turn.outcomes += delivery.outcomes
        told: Sequence[Outcome] = delivery.outcomes
        if cleared[0].call.origin is Origin.UNDO:  # only where each device ends up is of interest
            told = list({outcome.order.device.id: outcome for outcome in told}.values())
        scene.troubled |= any(one.status not in (Status.DONE, Status.UNDERWAY, Status.UNCONFIRMED) for one in told)
        for sentence in report(told, None if self._switchboard.link.connected else self._not_sent()):
            scene.say(sentence)
        return delivery.outcomes

    async def _run_own(self, scene: Scene, function: OwnFunction, cleared: Cleared) -> None:
        link = self._switchboard.link
        reply, published = await run_own(function, cleared.arguments, link, self._language.code, scene.area)
        scene.turn.published += published
        scene.troubled |= reply is None or (isinstance(reply, Phrase) and reply.key.startswith("turn.own_"))
        scene.say(self._not_sent() if reply is None else reply)

    def _not_sent(self) -> Phrase:
        return phrase("broker.failed", why=self._broker_fault())

    def _broker_fault(self) -> Phrase:
        return phrase(f"broker.{self._switchboard.link.problem or 'unreachable'}")


def _overrides(new: Order, old: Order) -> bool:
    return new.device == old.device and new.change.keys() >= old.change.keys() and Trait.TURN not in old.change
