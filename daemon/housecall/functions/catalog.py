"""All the functions that a home offers."""

from collections.abc import Iterable, Mapping

from housecall.calls.function import Function
from housecall.functions import appliances, climate, lights, openings, players, power, questions, turning
from housecall.functions.browser import Browser
from housecall.settings.functions import DEFAULT_HOME_PAGE

Catalog = Mapping[str, Function]


def make_catalog(
    home_page: str = DEFAULT_HOME_PAGE,
    sites: Mapping[str, str] | None = None,
    own: Iterable[Function] = (),
    radio: Mapping[str, str] | None = None,
) -> Catalog:
    modules = (lights, turning, openings, climate, power, appliances, questions)
    built_in = [member for module in modules for member in vars(module).values() if isinstance(member, Function)]
    catalog = {function.name: function for function in [*built_in, Browser(home_page, sites or {})]}
    for function in own:
        if catalog.setdefault(function.name, function) is not function:
            raise ValueError(f"there is already a function called {function.name}: give yours another name")
    # A user's own function, such as play_music, goes on doing what it did.
    for function in (players.PlayMusic(radio or {}), *vars(players).values()):
        if isinstance(function, Function):
            catalog.setdefault(function.name, function)
    return catalog
