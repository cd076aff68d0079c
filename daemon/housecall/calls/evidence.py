"""What a sentence and its conversation support, against which a model's calls are held."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from housecall.calls.call import Call


class ToolPermission(Enum):
    """How freely a model may call a tool. Beyond it, a call needs a yes."""

    FREE = auto()
    AS_SAID = auto()  # with arguments that stand in the user's words
    ASK = auto()


@dataclass(frozen=True, slots=True)
class Evidence:
    veto: str | None = None  # why nothing may change now: negation, a question, the past, later, an unknown target
    stated: frozenset[str] = frozenset()  # functions whose action and direction the words give
    plausible: frozenset[str] = frozenset()  # functions that the words could mean; `stated` is among them
    devices: frozenset[str] = frozenset()  # ids of the devices that the words or the conversation point at
    values: frozenset[float | str] = frozenset()  # numbers, colours, modes and sites said, as arguments spell them
    directions: frozenset[tuple[str, int]] = frozenset()  # for a function with a step `by`: its name, and 1 or -1
    calls: tuple[Call, ...] = ()  # what the parser made of it, which says how the above pair up
    tools: Mapping[str, ToolPermission] = field(default_factory=dict)  # that the words could want; no veto binds them
    is_doubtful: bool = False  # the parser's own calls need a yes
    words: str = ""  # what their arguments are held against
