"""An order that depends on a look-up. The words give the order, and what is found says only whether it runs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from housecall.calls.evidence import Evidence
from housecall.conversation.by_model.route import ModelRoute
from housecall.conversation.by_model.telling import tell_findings
from housecall.conversation.by_model.tool_loop import ToolLoop
from housecall.conversation.device_conditions import DeviceCondition, device_condition
from housecall.conversation.scene import Scene
from housecall.functions.questions import get_state
from housecall.languages.language import phrase
from housecall.models.server import ModelFault
from housecall.understanding.compound.parting import may_be_parted
from housecall.understanding.compound.patterns import pattern
from housecall.understanding.compound.provisos import Proviso
from housecall.understanding.meaning import Act, Ask, Context, Decline, Reading
from housecall.understanding.rules import Rules


@dataclass(frozen=True, slots=True)
class Conditions:
    rules: Rules
    models: ModelRoute

    async def take(self, scene: Scene, provisos: Iterable[Proviso]) -> bool:
        """False if the sentence is of another kind, or if no tool could tell whether its condition holds."""
        for proviso in provisos:
            is_bare = not proviso.check or pattern(proviso.code, "bare_check").search(proviso.check)
            state = device_condition(proviso.condition, self.rules, scene.area, proviso.code) if is_bare else None
            order = self.rules.read(proviso.order, scene.area, Context(state.calls if state else ()))
            if _is_an_order(order):
                beside = (proviso.check,) if proviso.refers_back else (proviso.check, proviso.condition)
                if not all(may_be_parted(words, proviso.order, self.rules, proviso.code) for words in beside):
                    return False
                if state:
                    await self._by_a_device(scene, proviso, order, state)
                    return True
                return await self._by_the_weather(scene, proviso, order) or await self._by_tools(scene, proviso, order)
        return False

    async def _by_a_device(self, scene: Scene, proviso: Proviso, order: Reading, state: DeviceCondition) -> None:
        self._begin(scene, proviso)
        if holds := state.holds(self.models.performer.switchboard.home):
            await self._carry_out(scene, order)
        else:
            await self.models.performer.act(scene, state.calls, Evidence())
            await self._leave_undone(scene, "unchecked" if holds is None else "unmet")

    async def _carry_out(self, scene: Scene, order: Reading) -> None:
        match order.meaning:
            case Act(calls):
                await self.models.performer.act(scene, calls, order.evidence)
            case Ask(said) | Decline(said):
                scene.say(said)
        scene.session.context = order.context

    async def _by_the_weather(self, scene: Scene, proviso: Proviso, order: Reading) -> bool:
        from housecall.lookups.weather.conditions import weather_condition

        condition = proviso.check if proviso.refers_back else proviso.condition
        if (weather := weather_condition(condition, proviso.check, proviso.code)) is None:
            return False
        self._begin(scene, proviso)
        if weather.call.name not in self.rules.catalog:
            scene.say(phrase("turn.both", first=phrase("condition.unchecked"), second=phrase("weather.off")))
        elif weather.is_for_later:
            scene.say(phrase("condition.later"))
        elif isinstance(order.meaning, Decline):
            scene.say(order.meaning.reason)
        else:
            await self.models.performer.act(scene, [weather.call], Evidence())
            if not (weather.holds and scene.findings and not scene.troubled):
                await self._judge(scene, proviso, order)
            elif weather.holds(scene.findings[-1].result) == proviso.is_denied:
                await self._leave_undone(scene, "unmet")
            else:
                await tell_findings(scene, None, None)
                await self._carry_out(scene, order)
        return True

    async def _by_tools(self, scene: Scene, proviso: Proviso, order: Reading) -> bool:
        if not (self.models.caller and isinstance(order.meaning, Act)):
            return False
        if not (evidence := await self.models.look_ups_for(proviso.check, proviso.condition)).tools:
            return False
        self._begin(scene, proviso)
        try:
            await ToolLoop(self.models.caller, self.models.performer).look_up(scene, evidence)
        except ModelFault as fault:
            scene.say(fault.reason)
        await self._judge(scene, proviso, order)
        return True

    async def _judge(self, scene: Scene, proviso: Proviso, order: Reading) -> None:
        caller = self.models.caller
        if not (caller and scene.findings and isinstance(order.meaning, Act)) or scene.troubled:
            await self._leave_undone(scene, "unchecked")
            return
        try:
            calls = await ToolLoop(caller, self.models.performer).depending(scene, order.evidence)
        except ModelFault as fault:
            await self._leave_undone(scene, "unchecked")
            scene.say(fault.reason)
            return
        if calls:
            # Small models make the call whatever the data says, and nothing can check that. So it is only a guess.
            evidence = replace(order.evidence, stated=frozenset())
            scene.session.context = Context(tuple(await self.models.performer.act(scene, calls, evidence)))
            await tell_findings(scene, self.models.chat, proviso.check or None)
        else:
            await self._leave_undone(scene, "unmet", proviso.check)

    async def _leave_undone(self, scene: Scene, why: str, question: str = "") -> None:
        await tell_findings(scene, self.models.chat, question or None)
        scene.say(phrase(f"condition.{why}"))

    def _begin(self, scene: Scene, proviso: Proviso) -> None:
        scene.turn.explanation.append(f'"{proviso.order}" depends on "{proviso.condition}"')
        scene.session.context = Context()


def _is_an_order(reading: Reading) -> bool:
    match reading.meaning:
        case Act(calls, corrects=False, remark=None):
            return all(call.name != get_state.name for call in calls)
        case Ask():
            return reading.context.pending is not None
        case Decline(reason):
            return reason.key.startswith("miss.")
        case _:
            return False
