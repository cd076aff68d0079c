"""The tables `[weather]`, `[search]` and `[documents]`."""

from housecall.settings.section import Section


class WeatherSettings(Section):
    pass


class SearchSettings(Section):
    pass


class DocumentSettings(Section):
    pass
