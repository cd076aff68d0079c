"""Takes calls through the guard to the devices, and says what came of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from housecall.calls.call import Call, Origin
from housecall.calls.evidence import Evidence
from housecall.calls.tool import Tool, result_or_fault
from housecall.conversation.execution.deferring import Deferrer
from housecall.conversation.execution.removals import asking_before_removal
from housecall.conversation.execution.reversal import mistaken, overrides, reversal
from housecall.conversation.execution.tool_calls import run_tools
from housecall.conversation.replies.answers import answer
from housecall.conversation.replies.reports import outage, proposal, report
from housecall.conversation.session import Reversal
from housecall.conversation.turn_state import TurnState
from housecall.functions.plugs import power_sensor
from housecall.functions.user_functions import UserFunction
from housecall.guard.guard import Cleared, Guard, Refused, Verdict
from housecall.languages.language import Language, Phrase, phrase
from housecall_devices.orders import WENT_WELL, Order, Outcome
from housecall_devices.switchboard import Switchboard

_UNDO = Cleared(Call("undo", origin=Origin.UNDO))
_MOST_REASONS_TOLD = 3


class CallExecutor:
    def __init__(self, guard: Guard, switchboard: Switchboard, language: Language, deferrer: Deferrer | None) -> None:
        self.guard = guard
        self.switchboard = switchboard
        self._language = language
        self.deferrer = deferrer

    async def act(
        self, state: TurnState, calls: Sequence[Call], evidence: Evidence, corrects: bool = False
    ) -> list[Call]:
        """With `corrects`, the mistake that they replace is reversed first. Returns the calls that the guard let by."""
        back = mistaken(calls, state.before, state.session.reversals) if corrects else []
        said = "" if state.turn.request.calls else state.turn.request.text
        with state.turn.timing("guard"):
            verdicts = self.guard.check(calls, state.area, evidence, after=back, said=said)
            if any(reason.key == "refusal.unknown_level" for reason in _reasons(verdicts)):
                with state.turn.timing("devices"):
                    await self.switchboard.refresh(filter(None, map(self.switchboard.home.get, evidence.devices)))
                verdicts = self.guard.check(calls, state.area, evidence, after=back, said=said)
        verdicts = self.in_time(verdicts, state.before.question)
        cleared = [one for one in verdicts if isinstance(one, Cleared)]
        if scheduled := state.before.scheduled if corrects and cleared else None:
            state.session.reversals[-1].scheduled = None
        if corrects and state.before.of_tools and any(isinstance(one.function, Tool) for one in cleared):
            await _undo_tools_quietly(state)
        if back and cleared:
            if rest := [order for order in state.session.reversals.pop().orders if order not in back]:
                state.session.reversals.append(Reversal(rest))
            instead = [order for one in cleared if not (one.sensitive or one.call.start) for order in one.orders]
            await self._reverse(state, [order for order in back if not any(overrides(new, order) for new in instead)])
        if scheduled and self.deferrer:
            is_replaced = any(one.call.is_timed for one in cleared)
            await self.deferrer.take_back(state, scheduled, aloud=not is_replaced)
        await self._perform(state, verdicts)
        return [one.call for one in cleared]

    def in_time(self, verdicts: Sequence[Verdict], last_question: Phrase | None) -> list[Verdict]:
        """With what the schedules have to say to them."""
        return asking_before_removal(list(map(self._timely, verdicts)), last_question)

    async def confirm(self, state: TurnState) -> list[Call]:
        """Runs exactly what was asked about, on those of the devices that are still there."""
        await self._perform(state, list(map(self.guard.check_again, state.before.held)), confirmed=True)
        return [one.call for one in state.before.held]

    def objections(self, calls: Sequence[Call], area: str | None) -> list[Phrase]:
        return [one.reason for one in self.guard.check(calls, area, Evidence()) if isinstance(one, Refused)]

    def explain(self, refused: Refused) -> str:
        return f"guard: refused {refused.call.name}: {self._language.say(refused.reason)}"

    async def undo(self, state: TurnState) -> None:
        if not state.session.reversals:
            state.say(phrase("turn.nothing_to_undo"))
            return
        last = state.session.reversals.pop()
        await self._reverse(state, last.orders)
        for undo in reversed(last.of_tools):
            state.say((result := await result_or_fault(undo())).reply)
            state.is_incomplete |= result.failed
        if last.scheduled and self.deferrer:
            await self.deferrer.take_back(state, last.scheduled)
        elif not (last.orders or last.of_tools):
            state.say(phrase("turn.cannot_undo"))

    def conclude(self, state: TurnState) -> None:
        """Ends a reply with what the listener must still know or answer."""
        only_misses = not state.turn.calls and state.turn.route != "chat"
        for each in self.switchboard.outages(None if only_misses else state.asked_about):
            state.say(outage(each))  # the likely reason why a device or its state is not known
        if state.left.held:
            state.say(proposal(state.left.held, self.deferrer.plan if self.deferrer else None))
        if self.deferrer and (change := self.deferrer.schedules.changes.pop(state.turn.request.conversation, None)):
            if not state.left.executed:
                state.session.reversals.append(Reversal())
            state.session.reversals[-1].scheduled = state.left.scheduled = change
            ids, are_new = tuple(change.before), not any(change.before.values())
            state.session.context = replace(state.session.context, schedules=ids, are_new=are_new)

    def _timely(self, verdict: Verdict) -> Verdict:
        if not verdict.call.is_timed:
            return verdict
        return self.deferrer.checked(verdict) if self.deferrer else Refused(verdict.call, phrase("cannot.later"))

    async def _reverse(self, state: TurnState, orders: Sequence[Order]) -> None:
        if orders:
            await self._perform(state, [self.guard.check_again(replace(_UNDO, orders=tuple(orders)))])

    async def _perform(self, state: TurnState, verdicts: Sequence[Verdict], confirmed: bool = False) -> None:
        """Runs what is cleared, gives the reasons for what is not, and holds what needs a yes."""
        now: list[Cleared] = []
        for verdict in verdicts:
            if isinstance(verdict, Refused):
                state.turn.explanation.append(self.explain(verdict))
                state.turn.note(verdict.reason)
            elif verdict.needs_yes and not confirmed:
                state.turn.explanation.append(f"guard: {verdict.call.name} waits for a yes")
                state.left.held += (verdict,)
            else:
                now.append(verdict)
        await (self._run_in_time if any(one.call.is_timed for one in now) else self._run)(state, now)
        reasons = list(dict.fromkeys(map(self._language.say, _reasons(verdicts))))
        for reason in reasons[:_MOST_REASONS_TOLD]:
            state.say(reason)
        if untold := reasons[_MOST_REASONS_TOLD:]:
            state.say(phrase("turn.more_failed", count=len(untold)))
        state.is_incomplete |= bool(reasons or state.left.held)

    async def _run_in_time(self, state: TurnState, cleared: Sequence[Cleared]) -> None:
        """What is for later is stored first: "on now, and off in an hour" must not come to only its first half."""
        assert self.deferrer
        at_once = [one for one in cleared if not one.call.start]
        if (afterwards := await self.deferrer.store(state, cleared)) is not None:
            await self._run(state, at_once)
            state.turn.calls += [one.call.as_scheduled() for one in cleared if one.call.start]
            for sentence in afterwards:
                state.say(sentence)

    async def _run(self, state: TurnState, cleared: Sequence[Cleared]) -> None:
        state.turn.calls += [one.call for one in cleared]
        home = self.switchboard.home
        before = {order.device.id: home.believed(order.device) for one in cleared for order in one.orders}
        outcomes: list[Outcome] = []
        found_before = len(state.findings)
        # Neighbouring device calls go out together, so that they share one wait and can share a group message.
        alike = groupby(cleared, key=lambda one: (bool(one.orders), isinstance(one.function, Tool)))
        for (has_orders, are_tools), neighbours in alike:
            if has_orders:
                with state.turn.timing("devices"):
                    outcomes += await self._apply(state, list(neighbours))
            elif are_tools:
                with state.turn.timing("tools"):
                    await run_tools(state, list(neighbours))
            else:
                for question, these in groupby(neighbours, key=_question):
                    await self._answer(state, question, list(these))
        executed = [one for one in cleared if one.function and (one.orders or isinstance(one.function, UserFunction))]
        of_tools = [one.result.undo for one in state.findings[found_before:] if one.result.undo]
        if executed or of_tools:
            state.session.reversals.append(Reversal(reversal(outcomes, before), of_tools))
            state.left.of_tools = bool(of_tools)
            state.left.executed = tuple(executed)

    async def _apply(self, state: TurnState, cleared: list[Cleared]) -> Sequence[Outcome]:
        delivery = await self.switchboard.apply([order for one in cleared for order in one.orders])
        state.turn.published += delivery.messages
        state.turn.outcomes += delivery.outcomes
        told: Sequence[Outcome] = delivery.outcomes
        if cleared[0].call.origin is Origin.UNDO:  # only where each device ends up is of interest
            told = list({outcome.order.device.id: outcome for outcome in told}.values())
        state.is_incomplete |= any(one.status not in WENT_WELL for one in told)
        for sentence in report(told):
            state.say(sentence)
        return delivery.outcomes

    async def _answer(self, state: TurnState, question: Mapping[str, Any], cleared: Sequence[Cleared]) -> None:
        """One answer for calls that ask the same of different devices."""
        home = self.switchboard.home
        devices = list(dict.fromkeys(device for one in cleared for device in one.devices))
        meters = [power_sensor(device, home) for device in devices] if question["state"] == "running" else []
        with state.turn.timing("devices"):
            await self.switchboard.refresh([*devices, *filter(None, meters)])
        state.asked_about += devices
        for sentence in answer(home, devices, question):
            state.answers.append(sentence)
            state.say(sentence)


async def _undo_tools_quietly(state: TurnState) -> None:
    """For "no, I said oat milk"."""
    undos = state.session.reversals[-1].of_tools if state.session.reversals else []
    while undos:
        if (result := await result_or_fault(undos.pop()())).failed:
            state.say(result.reply)


def _question(cleared: Cleared) -> dict[str, Any]:
    """The arguments of `get_state`, without those that only pick the devices."""
    picking = ("device", "room", "kind") if cleared.arguments["state"] else ("device", "room")
    return {**cleared.arguments, **dict.fromkeys(picking)}


def _reasons(verdicts: Sequence[Verdict]) -> list[Phrase]:
    return [reason for one in verdicts for reason in ((one.reason,) if isinstance(one, Refused) else one.skip_reasons)]
