"""Words for automations, and for what set one off."""

from collections.abc import Iterable

from housecall.calls.when import When
from housecall.conversation.replies.wording import level
from housecall.functions.readings import measured, number
from housecall.languages.language import AnyOf, Language, Phrase, phrase, translated
from housecall.schedules.clock import Clock
from housecall.schedules.wording import Wording, length, time_of_day
from housecall.store.automations import COMPARISONS, Automation, Trigger
from housecall_devices.home import Home

_MOST_NAMED = 3


class AutomationWording:
    def __init__(self, home: Home, clock: Clock, language: Language) -> None:
        self._home, self._clock, self._language = home, clock, language
        self._times = Wording(clock, language)

    def title(self, automation: Automation) -> str:
        return self._language.say(self._rule("title", automation))

    def describe(self, automation: Automation) -> Phrase:
        """The whole of it, with whether it holds once or every time."""
        told = self._rule("once" if automation.once else "always", automation)
        return phrase("automation.is_paused", rule=told) if automation.paused else told

    def as_an_action(self, automation: Automation) -> Phrase:
        return self._rule("action_once" if automation.once else "action_always", automation)

    def news(self, automation: Automation, ids: list[str]) -> str:
        trigger, ids = automation.trigger, list(dict.fromkeys(ids))
        key = "lasted" if _lasts(trigger) else "happened"
        names = self._names(trigger, ids, is_any=False)
        told = [self._about(f"automation.{key}{'_many' * (len(ids) > 1)}", trigger, names)]
        device = self._home.get(ids[0]) if trigger.event in COMPARISONS else None
        if device and (reading := number(device, self._home.state(device))) is not None:
            told.append(phrase("automation.reading", level=level(device, measured(device), reading)))
        told += [phrase("schedule.reminder_rings_named", label=automation.text)] * bool(automation.text)
        return self._language.say_all(told)

    def now(self) -> Phrase:
        return self._times.time(self._clock.local())

    def _rule(self, key: str, automation: Automation) -> Phrase:
        trigger = automation.trigger
        names = self._names(trigger, trigger.devices, is_any=trigger.event != "clear")
        event = self._about("automation.lasts" if _lasts(trigger) else f"event.{trigger.event}", trigger, names)
        if trigger.hours:
            start, end = (_time(When.parse(one)) for one in trigger.hours)
            event = phrase("automation.between", event=event, start=start, end=end)
        if automation.ends:
            last = self._clock.local(automation.ends)
            ending = "today" if last.hour == last.minute == 0 else "tonight" if trigger.hours else "until"
            event = phrase(f"automation.{ending}", event=event, time=self._times.time(last))
        who = "everyone" if automation.is_for_everyone else "you"
        telling = phrase(f"automation.{'remind' if automation.text else 'tell'}_{who}", text=automation.text)
        label = translated(automation.label, automation.labels)
        both = phrase("turn.also", first=label, rest=telling)
        what = telling if not automation.label else both if automation.tells else label
        return phrase(f"automation.{key}", event=event, what=what)

    def _about(self, key: str, trigger: Trigger, names: object) -> Phrase:
        device = self._home.get(next(iter(trigger.devices)))
        value = level(device, measured(device), trigger.value) if device else trigger.value
        event = phrase(f"event.{trigger.event}", devices=names, level=value)
        forms = {form: phrase(f"event_{form}.{trigger.event}", level=value) for form in ("state", "reached")}
        return phrase(key, devices=names, level=value, event=event, length=length(trigger.seconds), **forms)

    def _names(self, trigger: Trigger, ids: Iterable[str], is_any: bool) -> object:
        """As they are called now."""
        is_of_a_meter = trigger.event in ("running", "done")
        names = [
            device.spoken_name if (device := self._home.get(key)) and not is_of_a_meter else trigger.devices[key]
            for key in ids
        ]
        if len(names) > _MOST_NAMED:
            return phrase("automation.any_of" if is_any else "name.devices", count=len(names))
        return AnyOf(names) if is_any else names


def _lasts(trigger: Trigger) -> bool:
    """How long a washer must rest is no part of what was asked."""
    return bool(trigger.seconds) and trigger.event != "done"


def _time(when: When) -> Phrase:
    return phrase(f"when.{when.sun}") if when.sun else time_of_day(*divmod(when.minute, 60))
