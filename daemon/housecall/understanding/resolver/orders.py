"""From one order for devices to its calls."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from housecall.calls.call import WHOLE_HOME, Call
from housecall.functions.device_function import Subject
from housecall.functions.kinds import KINDS, kinds_that
from housecall.functions.power import in_everything
from housecall.languages.language import phrase
from housecall.languages.numbers import tidy
from housecall.languages.text import spelled
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.resolver import misses
from housecall.understanding.resolver.addressing import address_of, addresses, room_of
from housecall.understanding.resolver.backing import DOUBTED, OPPOSITES, is_backed
from housecall.understanding.resolver.cleaning import (
    cleans_other_rooms,
    cleans_what_was_spared,
    for_rooms,
    in_rooms,
    may_be_for_another,
)
from housecall.understanding.resolver.implication import readings_of
from housecall.understanding.resolver.plan_input import Incomplete, PlanInput, Planned
from housecall.understanding.resolver.plans import plan
from housecall.understanding.resolver.resolution import (
    ParseContext,
    Question,
    Resolved,
    Unresolved,
    declined,
    not_understood,
)
from housecall.understanding.resolver.targets import Ambiguous, candidates, chosen, here_or_there
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.mentions import Mention
from housecall.understanding.slots.values import Value
from housecall_devices.device import Kind

_HAVE_NO_OPPOSITE = kinds_that(lambda kind: not kind.has_opposites)
_ITS_OWN = kinds_that(lambda kind: kind.may_be_the_assistants)
# "Everything but the lamp" is one call for each of these, with plugs and players last.
_SWITCHED = sorted(kinds_that(lambda kind: kind.switched_as), key=lambda kind: not KINDS[kind].is_worked_together)


def resolve_order(command: Command, where: ParseContext, referent: Devices) -> Resolved:
    """`referent` is what "it" means. Raises `Question` or `Unresolved`."""
    command = _with_its_exceptions_noun(_with_names_for_values(command, where), where)
    if cleaning := for_rooms(command, where):
        result = _Order(cleaning[0], where, referent).resolved()
        return replace(result, calls=[in_rooms(call, cleaning[1]) for call in result.calls])
    opposite = OPPOSITES.get(command.intent)
    if opposite and not is_backed(command.intent, command.cues) and is_backed(opposite, command.cues):
        command = replace(command, intent=opposite, cues=command.cues | DOUBTED)  # ask about what the words say
    try:
        return _Order(command, where, referent).resolved()
    except Unresolved:
        for other in _otherwise(command):
            with suppress(Unresolved):
                return _Order(other, where, referent).resolved()
        raise


def _otherwise(command: Command) -> Iterator[Command]:
    """With its names taken apart, or with a bare number as the end of a name: "switch two"."""
    if command.mentions_apart not in ((), command.mentions):
        yield replace(command, mentions=command.mentions_apart)
    match command.mentions, command.values:
        case [mention], [Value(key, number, unit=None, relation=None)] if number and command.intent in ("on", "off"):
            yield replace(command, mentions=(mention.plus(Term((key,), number=number)),), values=())


def _with_its_exceptions_noun(command: Command, where: ParseContext) -> Command:
    """ "Turn on all but the hall light" starts no kettle."""
    match command.mentions, command.exceptions:
        case [only], [*_, last] if command.intent == "on" and not only.terms and last.head:
            if word := last.thing or where.index.word_for(last.head.name):
                return replace(command, mentions=(only.plus(Term(thing=word)),), mentions_apart=())
    return command


def _with_names_for_values(command: Command, where: ParseContext) -> Command:
    """ "Set the lights to Relax" starts a scene, and "open the browser to the news" a site."""
    index, mentions = where.index, command.mentions
    for value in command.values:
        tags = index.names.tags.get(value.key, {})
        if "site" in tags:
            return replace(command, mentions=(Mention(site=tags["site"]),), values=())
        if (scenes := tags.get("name", 0) & index.being("scene")) and not (value.color or value.is_an_option):
            mentions = (*mentions, Mention((Term(name=scenes),)))
            command = replace(command, values=tuple(other for other in command.values if other is not value))
    if len(mentions) > 1 and command.intent == "set" and mentions[-1].is_a_scene(index):
        mentions = (replace(mentions[-1], near=next(iter(mentions[0].places), None)),)
    if any(mention.thing == "screen" or mention.site for mention in mentions):
        strange = [word for one in mentions for term in one.terms if term.unknown for word in term.words]
        if unknown := spelled(strange) or command.text or "".join(value.key for value in command.values):
            raise Unresolved(declined("miss.site", "unknown_site", site=unknown))
        mentions = tuple(mention for mention in mentions if mention.site) or mentions
    return replace(command, mentions=mentions)


@dataclass(slots=True)
class _Order:
    command: Command
    where: ParseContext
    referent: Devices
    _result: Resolved = field(default_factory=Resolved)
    _plans: dict[tuple[Devices, str | None], list[Planned]] = field(default_factory=dict)

    def resolved(self) -> Resolved:
        command, index, result = self.command, self.where.index, self._result
        for number, mention in enumerate(command.mentions or (Mention(),)):
            try:
                result.devices |= self._serve(mention)
            except Question as question:
                question.mention = number
                raise
        if not result.calls:
            raise Unresolved(declined("miss.nothing_left", "nothing_left"))
        is_a_product = any(term.product for mention in command.mentions for term in mention.terms)
        if result.devices & ~index.of_kinds(_HAVE_NO_OPPOSITE) and not is_backed(
            command.intent, command.cues, is_a_product
        ):
            result.doubt = "unbacked"
        is_theirs = command.cues.has("theirs") or any(one.has("theirs") for one in command.mentions)
        if is_theirs and result.devices & ~index.of_kinds(_ITS_OWN):
            result.doubt = "guess"
        covers = index.having("kind", Kind.COVER)
        if (command.cues.has("pulls") and result.devices & ~covers) or (
            command.cues.has("cuts") and result.devices & covers
        ):
            result.doubt = "guess"
        cuts_the_mains = command.intent == "pause" and result.devices & index.having("kind", Kind.SWITCH)
        if cuts_the_mains or command.cues.has("doubted") or may_be_for_another(command, self.referent & result.devices):
            result.doubt = "guess"
        if command.cues.has("gradually") and result.devices & index.having("kind", Kind.LIGHT):
            result.remarks.append(phrase("cannot.fade"))
        if cleans_what_was_spared(command, result.calls):
            result.doubt = "guess"
        if cleans_other_rooms(command, result.calls):
            result.remarks.append(phrase("cannot.one_room"))
        return result

    def _serve(self, mention: Mention) -> Devices:
        mention, found = self._find(mention)
        if mention.thing == "everything":
            return self._serve_everything(mention, found)
        found = self._choose(mention, found)
        if mention.has("some") and mention.among is None:  # "half of the blind" is not all of it
            self._result.doubt = "guess"
        for kind, devices in self.where.index.by_kind(found & ~self._result.devices):
            self._add(devices, kind, mention)
        return found

    def _find(self, mention: Mention) -> tuple[Mention, Devices]:
        """The first reading of a mention that fits a device, and the devices."""
        readings = list(readings_of(self.command, mention, self.where, self.referent))
        for reading in readings:
            if found := candidates(reading, self.where, partial(self._able, mention=reading)):
                return reading, found
        if readings and not (readings[-1].has("recalled") and mention == Mention()):
            if only := self._the_only_thermostat(readings[0]):
                self._result.doubt = "guess"
                return Mention((Term(name=only),)), only
            is_recalled = len(readings) > 1 and readings[0].has("recalled")
            raise Unresolved(misses.miss(readings[is_recalled], self.where))
        if self.command.intent != "fragment" and (self.command.cues.has("action") or mention != Mention()):
            raise Question(phrase("ask.device"), "target")
        raise Unresolved(not_understood("no_target"))

    def _able(self, devices: Devices, mention: Mention) -> Devices:
        """Those that the words fit outright, or failing any, those for which a value could be asked."""
        index, fitting, incomplete = self.where.index, 0, 0
        if mention.thing == "everything":
            return devices if self._plan(None, devices, None) and not self._only_opens() else 0
        for kind, of_kind in index.by_kind(devices):
            try:
                fitting |= of_kind if self._plan(kind, of_kind, mention.thing) else 0
            except Incomplete:
                incomplete |= of_kind
        covers = fitting & index.having("kind", Kind.COVER)
        if not (covers and mention.is_named) or mention.has("recalled"):
            return fitting or incomplete
        return (self.command.cues.has("action", "on", "off") and fitting & ~covers) or covers

    def _only_opens(self) -> bool:
        """ "Open everything" does not switch it on, unless one word serves for both."""
        return self.command.cues.of("action") == {"open"} and not self.command.cues.has("switching")

    def _choose(self, mention: Mention, found: Devices) -> Devices:
        left_out = self._left_out()
        try:
            nearby = chosen(mention, found, self.where)
        except Ambiguous as doubt:
            rest = doubt.choices & ~left_out
            if rest and (not rest & (rest - 1) or (left_out and mention.has("plural"))):
                return rest
            raise misses.which(rest or doubt.choices, self.where) from None
        if not nearby:
            raise Unresolved(misses.miss(mention, self.where))
        names_a_room = any(exception.places for exception in self.command.exceptions)
        is_about_the_home = (
            left_out & found
            and (names_a_room or not (left_out & nearby and nearby & ~left_out))
            and mention.has("plural")
            and not (mention.places or mention.has("here"))
        )
        return (found if is_about_the_home else nearby) & ~left_out

    def _left_out(self) -> Devices:
        left_out = 0
        for exception in self.command.exceptions:
            if exception.head is None and exception.terms and not exception.is_unknown:
                exception = exception.plus(Term(thing="everything"))
            found = (
                self.where.here if exception.has("here") and not exception.terms else candidates(exception, self.where)
            )
            if not found:
                raise Unresolved(misses.miss(exception, self.where))
            left_out |= self.where.index.with_members(found)
        return left_out

    def _serve_everything(self, mention: Mention, found: Devices) -> Devices:
        index, left_out = self.where.index, self._left_out()
        found &= self.where.here if mention.has("here") and not mention.places else found
        [(name, _)] = self._plan(None, found, None)
        included = index.of(one for one in index.listed(found) if in_everything(Subject(one, index.home.state(one))))
        if rivals := here_or_there(mention, included & ~left_out, self.where):
            raise misses.which(rivals, self.where)
        is_whole = found == index.everything & ~index.groups and not mention.places and not mention.has("here")
        room = WHOLE_HOME if is_whole else found and room_of(found, index.everything, mention, self.where)
        if room and not left_out:
            self._result.calls.append(Call(name, {"room": room}))
            return included
        for kind in _SWITCHED:
            if devices := included & ~left_out & index.having("kind", kind):
                self._add(devices, kind, mention)
        return included & ~left_out

    def _plan(self, kind: Kind | None, devices: Devices, word: str | None) -> list[Planned]:
        """A plan is first made to see whether it fits, and is then wanted again."""
        if (key := (devices if kind else -1, word)) not in self._plans:
            index = self.where.index
            self._plans[key] = plan(
                kind, PlanInput(self.command, index.listed(devices if kind else 0), index.home, word)
            )
        return self._plans[key]

    def _add(self, devices: Devices, kind: Kind, mention: Mention) -> None:
        where, index = self.where, self.where.index
        # The word tells heating from cooling only where the device is not called by it.
        word = None if mention.thing in ("cooler", "heater") and devices & index.being(mention.thing) else mention.thing
        try:
            planned = self._plan(kind, devices, word)
        except Incomplete as lack:
            question = phrase(f"ask.{lack.key}", devices=misses.names(devices, where))
            raise Question(question, "value", misses.ids(devices, where)) from None
        for name, arguments in planned:
            tidied = {key: tidy(value) if isinstance(value, float) else value for key, value in arguments.items()}
            if kind is Kind.CLIMATE and "fan" in name:  # only its name tells it from the room's fans
                targets = [address_of(device, index.everything, index) for device in index.listed(devices)]
            else:
                targets = addresses(devices, kind, mention, where)
            self._result.calls += [Call(name, tidied | target) for target in targets]

    def _the_only_thermostat(self, mention: Mention) -> Devices:
        """A thermostat in the hall may well heat the bedroom, but that is for its owner to say."""
        index = self.where.index
        only = index.having("kind", Kind.CLIMATE)
        is_elsewhere = mention.thing in ("thermostat", "heating") and mention.places and not mention.is_unknown
        is_known = is_elsewhere and all(map(index.places, mention.places))
        return only if is_known and only.bit_count() == 1 and self._able(only, mention) else 0
