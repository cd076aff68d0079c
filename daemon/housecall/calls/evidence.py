"""What a sentence and its conversation support, against which a model's calls are held."""

from dataclasses import dataclass

from housecall.calls.call import Call


@dataclass(frozen=True, slots=True)
class Evidence:
    veto: str | None = None  # why nothing may change now: negation, a question, the past, later, an unknown target
    stated: frozenset[str] = frozenset()  # functions whose action and direction the words give
    plausible: frozenset[str] = frozenset()  # functions that the words could mean; `stated` is among them
    devices: frozenset[str] = frozenset()  # ids of the devices that the words or the conversation point at
    values: frozenset[float | str] = frozenset()  # numbers, colours, modes and sites said, as arguments spell them
    directions: frozenset[tuple[str, int]] = frozenset()  # for a function with a step `by`: its name, and 1 or -1
    calls: tuple[Call, ...] = ()  # what the rules made of it, which says how the above pair up
