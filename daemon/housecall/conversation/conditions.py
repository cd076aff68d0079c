"""An order that depends on a look-up. The words give the order, and what is found says only whether it runs."""

from dataclasses import dataclass, replace

from housecall.calls.evidence import Evidence
from housecall.calls.tool import Result
from housecall.conversation.by_model.findings import tell_findings
from housecall.conversation.by_model.route import ModelRoute
from housecall.conversation.by_model.tool_loop import ToolLoop
from housecall.conversation.replies.answers import condition_as_asked
from housecall.conversation.turn_state import TurnState
from housecall.functions.catalog import Catalog
from housecall.functions.states import ACTIVE, LOCKING
from housecall.languages.language import phrase
from housecall.models.server import ModelFault
from housecall.understanding.meaning import Act, Ask, Conditional, Context, Decline, Reading, StateTest, WeatherTest
from housecall_devices.home import Home

_PAIRS = ({"on", "off"}, {"open", "closed"}, LOCKING, {"running", "standing_by", "off"}, {"running", "on"})


def state_holds(test: StateTest, home: Home) -> bool | None:
    """None unless it is about one device, which is known to be in that state or in its opposite."""
    devices = [device for device in home.devices if device.id in test.device_ids]
    if len(devices) != 1 or not home.is_available(devices[0]):
        return None
    asked = test.calls[0].arguments["state"]
    now = condition_as_asked(home, devices[0], asked)
    if test.is_of_locking != (now in LOCKING):  # a lock cannot tell whether its door is open
        return None
    if not any({asked, now} <= pair for pair in _PAIRS):
        return None
    return (asked in ACTIVE) == (now in ACTIVE)


def _weather_holds(test: WeatherTest, outlook: Result) -> bool | None:
    from housecall.lookups.weather.report import Outlook, will_fall  # not loaded while the weather is off

    if not isinstance(outlook, Outlook):
        return None
    hours = [outlook.current] if test.is_now else outlook.hours
    if test.falls:
        return will_fall(test.falls, hours)
    if test.below is not None:
        return min(hour.temperature for hour in hours) < outlook.celsius(test.below)
    return None if test.above is None else max(hour.temperature for hour in hours) > outlook.celsius(test.above)


@dataclass(frozen=True, slots=True)
class ConditionChecker:
    models: ModelRoute
    catalog: Catalog

    async def take(self, state: TurnState, said: Conditional) -> None:
        match said.test:
            case StateTest() as test:
                await self._by_a_device(state, said, test)
            case WeatherTest() as test:
                await self._by_the_weather(state, said, test)
            case _:
                await self._by_tools(state, said)

    async def _by_a_device(self, state: TurnState, said: Conditional, test: StateTest) -> None:
        holds = state_holds(test, self.models.executor.switchboard.home)
        if holds is not None and holds != said.is_denied:
            await self._carry_out(state, said.order)
        else:
            await self.models.executor.act(state, test.calls, Evidence())
            await self._leave_undone(state, "unchecked" if holds is None else "unmet")

    async def _carry_out(self, state: TurnState, order: Reading) -> None:
        match order.meaning:
            case Act(calls, remark=remark):
                await self.models.executor.act(state, calls, order.evidence)
                if remark:
                    state.say(remark)
            case Ask(reply) | Decline(reply):
                state.say(reply)
        state.session.context = order.context

    async def _by_the_weather(self, state: TurnState, said: Conditional, test: WeatherTest) -> None:
        if test.call.name not in self.catalog:
            state.say(phrase("turn.both", first=phrase("condition.unchecked"), second=phrase("weather.off")))
            return
        if isinstance(said.order.meaning, Decline):
            state.say(said.order.meaning.reason)
            return
        await self.models.executor.act(state, [test.call], Evidence())
        holds = _weather_holds(test, state.findings[-1].result) if state.findings and not state.is_incomplete else None
        if holds is None:
            await self._judge(state, said)
        elif holds == said.is_denied:
            await self._leave_undone(state, "unmet")
        else:
            await tell_findings(state, None, None)
            await self._carry_out(state, said.order)

    async def _by_tools(self, state: TurnState, said: Conditional) -> None:
        caller, evidence = self.models.caller, await self.models.look_ups_for(said.check, said.condition)
        if not (caller and evidence.tools and isinstance(said.order.meaning, Act)):
            state.say(phrase("cannot.condition"))
            return
        try:
            await ToolLoop(caller, self.models.executor).look_up(state, evidence)
        except ModelFault as fault:
            state.say(fault.reason)
        await self._judge(state, said)

    async def _judge(self, state: TurnState, said: Conditional) -> None:
        caller, order = self.models.caller, said.order
        if not (caller and state.findings and isinstance(order.meaning, Act)) or state.is_incomplete:
            await self._leave_undone(state, "unchecked")
            return
        try:
            calls = await ToolLoop(caller, self.models.executor).depending(state, order.evidence)
        except ModelFault as fault:
            await self._leave_undone(state, "unchecked")
            state.say(fault.reason)
            return
        if calls:
            # Small models make the call whatever the data says, and nothing can check that. So it is only a guess.
            evidence = replace(order.evidence, stated=frozenset())
            state.session.context = Context(tuple(await self.models.executor.act(state, calls, evidence)))
            await tell_findings(state, self.models.chat, said.check or None)
        else:
            await self._leave_undone(state, "unmet", said.check)

    async def _leave_undone(self, state: TurnState, why: str, question: str = "") -> None:
        await tell_findings(state, self.models.chat, question or None)
        state.say(phrase(f"condition.{why}"))
