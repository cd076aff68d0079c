"""Whole phrases that stand for calls: routines from the settings, and phrases that were learned."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from housecall.calls.call import Call, Origin
from housecall.calls.refusal import Refusal
from housecall.functions.catalog import Catalog
from housecall.languages.language import Language, Phrase, phrase
from housecall.settings.functions import RoutineSettings
from housecall.store.phrases import Learned, PhraseStore, StoredCall
from housecall.understanding.courtesy import phrase_key
from housecall.understanding.exact_phrases import is_reserved
from housecall.understanding.meaning import Act, Reading

_DOUBTS = ("guess", "unbacked", "unexplained")  # not a low score: a step is known to be an order


class Routines:
    def __init__(self, routines: Sequence[RoutineSettings], catalog: Catalog, language: Language) -> None:
        """Raises `ValueError` for what is wrong whatever devices there are."""
        self.all = routines
        self._by_phrase: dict[str, RoutineSettings] = {}
        for routine in routines:
            for text in routine.phrases:
                if not phrase_key(text) or is_reserved(text):
                    raise ValueError(f'"{text}" cannot start a routine: use words, and not a yes, a no or an undo')
                if self._by_phrase.setdefault(phrase_key(text), routine) is not routine:
                    raise ValueError(f'"{text}" starts two routines: keep it in one')
            for step in routine.steps:
                if not isinstance(step, str) and step.call in catalog:  # features and MCP servers offer theirs later
                    _check_call(Call(step.call, step.arguments), routine.phrases[0], catalog, language)

    def find(self, text: str) -> RoutineSettings | None:
        return self._by_phrase.get(phrase_key(text)) if self._by_phrase else None


def calls_of(routine: RoutineSettings, read: Callable[[str], Reading]) -> tuple[list[Call], list[Phrase]]:
    """Its calls in today's home, and a remark for each sentence that comes to none."""
    calls, misses = [], []
    for step in routine.steps:
        if not isinstance(step, str):
            calls.append(Call(step.call, step.arguments, Origin.ROUTINE))
        elif isinstance(act := (reading := read(step)).meaning, Act) and reading.why not in _DOUBTS:
            calls += [replace(call, origin=Origin.ROUTINE) for call in act.calls]
            misses += [act.remark] if act.remark else []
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
    def __init__(self, store: PhraseStore) -> None:
        self._store = store
        self._by_key = {phrase_key(learned.text): learned for learned in store.phrases}
        self._saving = asyncio.Lock()

    @property
    def all(self) -> Sequence[Learned]:
        return self._store.phrases

    def find(self, text: str) -> list[Call]:
        learned = self._by_key.get(phrase_key(text)) if self._by_key else None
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
        key = phrase_key(text)
        return [learned for learned in self._store.phrases if phrase_key(learned.text) != key]

    async def _keep(self, phrases: list[Learned]) -> None:
        await asyncio.to_thread(self._store.save, phrases)
        self._by_key = {phrase_key(learned.text): learned for learned in phrases}
