"""Whole phrases that stand for calls: routines from the settings, and phrases that were learned."""

import asyncio
from collections.abc import Sequence

from housecall.calls.call import Call, Origin
from housecall.calls.refusal import Refusal
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language, Phrase, phrase
from housecall.settings.functions import RoutineSettings
from housecall.store.phrases import Learned, PhraseStore, StoredCall
from housecall.understanding.meaning import Act, Answer, Context, Undo
from housecall.understanding.rules import Rules


class Routines:
    def __init__(self, routines: Sequence[RoutineSettings], rules: Rules, catalog: Catalog, language: Language) -> None:
        """Raises `ValueError` for what is wrong whatever devices there are."""
        self.all = routines
        self._rules = rules
        self._by_phrase: dict[str, RoutineSettings] = {}
        for routine in routines:
            for text in routine.phrases:
                if not rules.fold(text) or isinstance(rules.read(text, None, Context()).meaning, Answer | Undo):
                    raise ValueError(f'"{text}" cannot start a routine: use words, and not a yes, a no or an undo')
                if self._by_phrase.setdefault(rules.fold(text), routine) is not routine:
                    raise ValueError(f'"{text}" starts two routines: keep it in one')
            for step in routine.steps:
                if not isinstance(step, str) and step.call in catalog:  # features and MCP servers offer theirs later
                    _check_call(Call(step.call, step.arguments), routine.phrases[0], catalog, language)

    def find(self, text: str) -> RoutineSettings | None:
        return self._by_phrase.get(self._rules.fold(text)) if self._by_phrase else None

    def calls(self, routine: RoutineSettings, area: str | None) -> tuple[list[Call], list[Phrase]]:
        """Its calls in today's home, and a remark for each sentence that comes to none."""
        calls, misses = [], []
        for step in routine.steps:
            if not isinstance(step, str):
                calls.append(Call(step.call, step.arguments, Origin.ROUTINE))
            elif isinstance(meaning := self._rules.read(step, area, Context()).meaning, Act):
                calls += [Call(call.name, call.arguments, Origin.ROUTINE) for call in meaning.calls]
                misses += [meaning.remark] if meaning.remark else []
            else:
                misses.append(phrase("turn.step_missed", step=step))
        return calls, misses


def _check_call(call: Call, routine: str, catalog: Catalog, language: Language) -> None:
    function = catalog[call.name]
    try:
        function.validate(call.arguments)
    except Refusal as refusal:
        reason = language.say(refusal.reason)
        raise ValueError(f'"{routine}": {call.name} takes {", ".join(function.parameters)}. {reason}') from None


class LearnedPhrases:
    def __init__(self, store: PhraseStore, rules: Rules) -> None:
        self._store = store
        self._fold = rules.fold
        self._by_key = {rules.fold(learned.text): learned for learned in store.phrases}
        self._saving = asyncio.Lock()

    @property
    def all(self) -> Sequence[Learned]:
        return self._store.phrases

    def find(self, text: str) -> list[Call]:
        learned = self._by_key.get(self._fold(text)) if self._by_key else None
        return [Call(call.name, call.arguments) for call in learned.calls] if learned else []

    async def learn(self, text: str, calls: Sequence[Call]) -> None:
        async with self._saving:
            stored = [StoredCall(name=call.name, arguments=dict(call.arguments)) for call in calls]
            await self._keep([*self._others(text), Learned(text=text, calls=stored)])

    async def forget(self, text: str | None) -> int:
        """Forget one phrase, or with None all of them. Returns how many went."""
        async with self._saving:
            kept = [] if text is None else self._others(text)
            forgotten = len(self._store.phrases) - len(kept)
            await self._keep(kept)
            return forgotten

    def _others(self, text: str) -> list[Learned]:
        key = self._fold(text)
        return [learned for learned in self._store.phrases if self._fold(learned.text) != key]

    async def _keep(self, phrases: list[Learned]) -> None:
        await asyncio.to_thread(self._store.save, phrases)
        self._by_key = {self._fold(learned.text): learned for learned in phrases}
