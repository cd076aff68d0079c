"""What a user's Python file imports."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, overload

Body = TypeVar("Body", bound=Callable[..., object])
MARK = "__housecall__"  # on a decorated function: its phrases, whether it needs a yes, and whether it only reads


class Handle(Protocol):
    """The first argument of a user's function."""

    @property
    def language(self) -> str:
        """The language to reply in: "en" or "zh"."""

    @property
    def room(self) -> str | None:
        """Where it was said."""

    def publish(self, topic: str, payload: str | float | Mapping[str, Any] | list[Any]) -> None:
        """Send a command, unretained: text as it is, anything else as JSON. Raises `ConnectionError` if it cannot."""


@overload
def function(body: Body, /) -> Body: ...
@overload
def function(
    *, phrases: Sequence[str] = (), confirm: bool = False, read_only: bool = False
) -> Callable[[Body], Body]: ...
def function(
    body: Body | None = None, /, *, phrases: Sequence[str] = (), confirm: bool = False, read_only: bool = False
) -> Body | Callable[[Body], Body]:
    """Offer a documented, typed function to the model, and by its phrases with no model.

    Text that it returns is the reply. A dict or a list is data, from which the model goes on or answers.
    """

    def mark(body: Body) -> Body:
        setattr(body, MARK, ((phrases,) if isinstance(phrases, str) else tuple(phrases), confirm, read_only))
        return body

    return mark(body) if body else mark
