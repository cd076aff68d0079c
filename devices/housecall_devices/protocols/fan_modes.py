"""A fan that is set by named modes. Those that make a scale are its speeds, and the others its presets."""

from collections.abc import Iterable

from housecall_devices import units

_SCALE = (
    ("low", "低", "低风", "低速"),
    ("medium", "middle", "mid", "med", "中", "中风", "中速"),
    ("high", "高", "高风", "高速"),
)


class FanModes:
    def __init__(self, modes: Iterable[str]) -> None:
        spellings = {mode.casefold(): mode for mode in modes}
        named = ([spellings[name] for name in names if name in spellings] for names in _SCALE)
        numbered = sorted((mode for mode in spellings if mode.isdecimal() and int(mode)), key=int)
        self.speeds = [found[0] for found in named if found] or numbered
        self.presets = tuple(
            mode for name, mode in spellings.items() if mode not in self.speeds and name not in ("on", "off", "0")
        )

    @property
    def step(self) -> float | None:
        return units.percent_step(len(self.speeds))

    def at(self, percent: float) -> str:
        return self.speeds[units.to_gear(percent, len(self.speeds)) - 1]

    def percent(self, mode: str) -> float | None:
        return units.to_percent(self.speeds.index(mode) + 1, len(self.speeds)) if mode in self.speeds else None

    def preset(self, mode: str) -> str | None:
        return mode if mode in self.presets else None
