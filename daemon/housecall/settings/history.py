"""The table `[history]`."""

from housecall.settings.section import Section


class HistorySettings(Section): ...
