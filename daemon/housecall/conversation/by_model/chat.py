"""Talk that no function serves, answered by the chat model one finished sentence at a time."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from housecall.calls.tool import Finding
from housecall.conversation.by_model.false_claims import ClaimDetector, has_invented_number
from housecall.languages.language import Language, phrase
from housecall.models.server import ChatMessage, Model, ModelFault, Prompt, prime
from housecall.settings.models import ChatSettings
from housecall.speaking.sentences import Sentences
from housecall.understanding.model.results import marked

log = logging.getLogger(__name__)

# In bytes of UTF-8, as no tokeniser makes more than one token of a byte. With the instructions and the reply these
# fit the context, past which Ollama would silently drop the instructions.
LONGEST_QUESTION = 1500
LONGEST_HISTORY = 1200
_MOST_EXCHANGES = 6
_TOKENS_A_SENTENCE = 40
_TEMPERATURE = 0.7  # Qwen3's makers advise against greedy decoding, which repeats itself


@dataclass(frozen=True, slots=True)
class Exchange:
    asked: str
    answered: str


Opening = Callable[[], Awaitable[list[ChatMessage]]]


class UngroundedAnswer(Exception):
    """The model's answer cannot be trusted."""


@cache
def _words_of(language: Language) -> dict[str, Any]:
    return dict(language.data("models")["chat"])


class Chat:
    def __init__(self, model: Model, language: Language, settings: ChatSettings, shared: Opening | None = None) -> None:
        """`shared` starts the prompts of the function-calling model, where that is this same model with one cache."""
        self._shared = shared
        self._reading: asyncio.Task[None] | None = None
        self._model = model
        self._language = language
        self._max_sentences = settings.max_sentences
        self._claims = ClaimDetector()

    @property
    def _words(self) -> dict[str, Any]:
        return _words_of(self._language.current)

    async def warm_up(self) -> None:
        await prime(self._model, await self._prompt("?", []))

    def read_again(self, history: list[Exchange]) -> None:
        """Puts back in the cache a history that another prompt displaced, while nobody is waiting for it."""

        async def read() -> None:
            with suppress(ModelFault):
                await prime(self._model, await self._prompt("?", history))

        if self._shared and history:
            self.stop_reading()
            self._reading = asyncio.create_task(read())

    def stop_reading(self) -> None:
        if self._reading:
            self._reading.cancel()

    async def aclose(self) -> None:
        if self._reading:
            self._reading.cancel()
            await asyncio.wait([self._reading])

    async def reply(self, text: str, history: list[Exchange]) -> AsyncGenerator[str]:
        """At least one sentence, or `ModelFault`. What was said is added to `history`, even if it is interrupted."""
        if _size(text) > LONGEST_QUESTION:
            yield self._language.say(phrase("chat.too_long"))
            return
        prompt = await self._prompt(text, history)
        async with aclosing(self._recorded(text, self._without_false_claims(prompt), history)) as sentences:
            async for sentence in sentences:
                yield sentence

    def answer(self, text: str, findings: Sequence[Finding], history: list[Exchange]) -> AsyncGenerator[str]:
        """Like `reply`, but from what tools found and nothing else. It may also raise `UngroundedAnswer`."""
        data = "\n".join(marked(findings, self._language))
        return self._recorded(text, self._grounded(text, data, compares=len(findings) > 1), history)

    async def _recorded(
        self, text: str, sentences: AsyncGenerator[str], history: list[Exchange]
    ) -> AsyncGenerator[str]:
        said: list[str] = []
        try:
            async with aclosing(sentences):
                async for sentence in sentences:
                    said.append(sentence)
                    yield sentence
                    if len(said) == self._max_sentences:
                        break
        finally:
            if said:
                history.append(Exchange(text, self._language.join(said)))
                _bound(history)

    async def _without_false_claims(self, prompt: Prompt) -> AsyncGenerator[str]:
        said: set[str] = set()
        fallback = phrase("chat.no_answer")
        async with aclosing(self._sentences(prompt)) as sentences:
            async for sentence in sentences:
                if objection := self._claims.objection(sentence):
                    log.info("The chat model's reply was cut: it claimed what it cannot do or know")
                    yield self._language.say(objection)
                    return
                if sentence in said:  # it has started to go round in circles
                    return
                if self._claims.is_only_assent(sentence):
                    fallback = phrase("chat.cannot_do")
                else:
                    said.add(sentence)
                    yield sentence
        if not said:
            yield self._language.say(fallback)

    async def _grounded(self, text: str, data: str, compares: bool) -> AsyncGenerator[str]:
        prompt = await self._prompt(self._words["from_data"].format(data=data, said=text), [])
        said: set[str] = set()
        async with aclosing(self._sentences(replace(prompt, temperature=0))) as sentences:
            async for sentence in sentences:
                if not said and self._claims.is_admission(sentence):
                    raise UngroundedAnswer("it found no answer")
                if self._claims.is_about_the_house(sentence):
                    raise UngroundedAnswer("it spoke of an action or a device")
                if has_invented_number(sentence, f"{data}\n{text}", compares):
                    raise UngroundedAnswer("it gave a number that is not in the data")
                if sentence in said:
                    return
                if not self._claims.is_only_assent(sentence):
                    said.add(sentence)
                    yield sentence
        if not said:
            raise UngroundedAnswer("it said nothing")

    async def _sentences(self, prompt: Prompt) -> AsyncGenerator[str]:
        self.stop_reading()
        splitter = Sentences(self._words["abbreviations"])
        cut_short = any_finished = False
        async with aclosing(self._model.stream(prompt)) as pieces:
            async for piece in pieces:
                cut_short = piece.cut_short
                for sentence in splitter.feed(piece.text):
                    any_finished = True
                    yield sentence
        for rest in splitter.finish():
            if not (cut_short and any_finished) or rest.endswith((".", "!", "?")):
                yield rest

    async def _prompt(self, text: str, history: list[Exchange]) -> Prompt:
        messages = await self._shared() if self._shared else [ChatMessage("system", self._words["instructions"])]
        for exchange in history:
            messages += [ChatMessage("user", exchange.asked), ChatMessage("assistant", exchange.answered)]
        return Prompt([*messages, ChatMessage("user", text)], _TOKENS_A_SENTENCE * self._max_sentences, _TEMPERATURE)


def _bound(history: list[Exchange]) -> None:
    """Drops half at a time: each change to the start of the history makes the model read all of it again."""
    while len(history) > _MOST_EXCHANGES or sum(_size(old.asked + old.answered) for old in history) > LONGEST_HISTORY:
        del history[: max(len(history) // 2, 1)]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
