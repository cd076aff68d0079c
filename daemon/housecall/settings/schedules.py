"""The table `[schedules]`."""

from housecall.settings.section import Section


class ScheduleSettings(Section):
    pass
