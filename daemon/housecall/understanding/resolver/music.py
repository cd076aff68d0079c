"""Which commands are for a media player, and for which."""

from dataclasses import replace

from housecall.calls.call import Call
from housecall.functions.kinds import Stops, kinds_that
from housecall.languages.lexicon import lexicon
from housecall.languages.text import tokens
from housecall.understanding.courtesy import without_courtesies
from housecall.understanding.home.index import union
from housecall.understanding.home.terms import Devices, Term
from housecall.understanding.parser.intents import DEVICE_ORDERS, MUSIC, VOLUME
from housecall.understanding.resolver import misses
from housecall.understanding.resolver.addressing import address_of
from housecall.understanding.resolver.implication import implied_things
from housecall.understanding.resolver.orders import resolve_order
from housecall.understanding.resolver.resolution import ParseContext, Resolved, Unresolved, declined
from housecall.understanding.resolver.targets import candidates
from housecall.understanding.resolver.volume import FOR_A_DEVICE, SET_VOLUME
from housecall.understanding.slots.command import Command
from housecall.understanding.slots.cues import resolver_cues
from housecall.understanding.slots.mentions import Mention
from housecall.understanding.slots.titles import music_cues
from housecall_devices.device import Kind, Trait

_MUSIC = Term(thing="music")
_HALTING = ("stop", "pause")
_MOVING = kinds_that(lambda kind: kind.stops >= Stops.AHEAD_OF_MUSIC)
# A request is acted on without a yes only if it has all the words of one of these, by their roles in music.toml.
# A "title" is any free text, and "wanted" a word of wishing, or no other word at all.
_BACKED_BY = {
    "play_music": ({"plays"}, {"asks", "music"}, {"asks", "title"}, {"music", "wanted"}),
    "resume_music": ({"plays"}, {"resumes"}, {"music"}),
    "next_track": ({"next"},),
    "previous_track": ({"previous"},),
    "restart_track": ({"again"},),
    "shuffle_music": ({"shuffles"}, {"in_order"}),
    "repeat_music": ({"repeats"},),
    "mute": ({"mutes"}, {"sound", "ends"}),
    "unmute": ({"unmutes"}, {"mutes", "ends"}),
}


def resolve_music(command: Command, where: ParseContext, referent: Devices) -> Resolved | None:
    """None if it is not for a player. Raises `Question` or `Unresolved`."""
    players = where.index.having("kind", Kind.PLAYER)
    if not players and (command.intent in MUSIC or (command.intent in VOLUME and says_play(command))):
        raise Unresolved(declined("music.no_player", "beyond"))
    if not players or command.intent not in MUSIC | VOLUME | DEVICE_ORDERS:
        return None
    command = replace(command, cues=command.cues | music_cues(command))
    mentions = command.mentions or (Mention(),)
    if command.intent not in MUSIC and not all(_is_a_player(command, one, where, referent) for one in mentions):
        return None
    mentions = tuple(_narrowed(command, one, where, referent) for one in mentions)
    if command.intent in ("get_playing", "get_volume"):
        return _asking(mentions, where, {"about": "volume"} if command.intent == "get_volume" else {})
    intent = FOR_A_DEVICE.get(command.intent, command.intent)
    apart = tuple(_narrowed(command, one, where, referent) for one in command.mentions_apart)
    result = resolve_order(replace(command, intent=intent, mentions=mentions, mentions_apart=apart), where, referent)
    return result if _is_backed(command, mentions) else replace(result, doubt="unbacked")


def for_another_device(command: Command, where: ParseContext, referent: Devices) -> Command:
    """A bare "resume" may be for work that was paused."""
    if command.intent == "resume_music" and not music_cues(command).has("music", "plays", "music"):
        meant = union(candidates(one, where) for one in command.mentions if one.head) or referent
        if any(Trait.ACTIVITY in one.abilities for one in where.index.listed(meant)):
            return replace(command, intent="on")
    return command


def says_play(command: Command) -> bool:
    return music_cues(command).has("music", "plays")


def heard(where: ParseContext, referent: Devices) -> Devices:
    """The players that a bare "stop" or "louder" is for: those just started from here, or else those that play here."""
    playing = _with(where, Trait.PLAYBACK, "playing")
    return playing & referent or playing & _nearby(where)


def _nearby(where: ParseContext) -> Devices:
    """A player with no room may be anywhere, and so may a microphone."""
    index, players = where.index, where.index.having("kind", Kind.PLAYER)
    return players & where.here | index.of(one for one in index.listed(players) if not (one.room and where.area))


def _with(where: ParseContext, trait: Trait, value: object) -> Devices:
    index = where.index
    players = index.listed(index.having("kind", Kind.PLAYER))
    return index.of(player for player in players if index.home.state(player).get(trait) == value)


def _is_backed(command: Command, mentions: tuple[Mention, ...]) -> bool:
    words = tokens(command.text)
    in_the_title = {role for _, tags in lexicon("music").cut(words) for role in tags}
    names_music = "music" in in_the_title or any(one.head and one.head is not _MUSIC for one in mentions)
    said = command.cues.of("music") | ({"music"} | in_the_title & {"plays"} if names_music else set())
    kept = without_courtesies(tokens(command.said))
    is_wanted = command.cues.has_any("wants", "request", "polite") or (len(kept) <= 2 and not words)
    said |= {role for role, is_said in (("title", words), ("wanted", is_wanted)) if is_said}
    if command.intent == "mute" and {"mutes", "ends"} <= said:
        return False
    is_open = command.intent in MUSIC or resolver_cues(kept).has("not_only_sound")
    if is_open and said.isdisjoint(("music", "anything")) and _may_be_of_another_thing(command, kept, said):
        return False
    return command.cues.has("backed") or any(words <= said for words in _BACKED_BY.get(command.intent, [set()]))


def _may_be_of_another_thing(command: Command, words: list[str], said: set[str]) -> bool:
    """Where no word names music: "put on some sunscreen", "can you play the organ", "shuffle along"."""
    phrases = [*lexicon("music").cut(words)]
    last = phrases[-1][1] if phrases else {}
    if "played" in last or ("put" in last and "plays" not in said):
        return True
    rest = [word for phrase, tags in phrases if not tags for word in phrase]
    return not command.quotes and not all(tags for _, tags in lexicon("words").cut(rest))


def _is_a_player(command: Command, mention: Mention, where: ParseContext, referent: Devices) -> bool:
    """For an order that other devices take too, or a volume that may be the assistant's."""
    players, cues = where.index.having("kind", Kind.PLAYER), command.cues
    if command.intent in VOLUME and cues.has("own") and not mention.head:
        return False
    if mention.thing == "everything" and command.intent == "pause":
        return bool(_with(where, Trait.PLAYBACK, "playing"))
    if mention.head or mention.is_unknown:
        found = candidates(mention, where)
        return mention.thing == "music" or bool(found & players and (command.intent in VOLUME or not found & ~players))
    if cues.has("music", "plays") and (command.intent in _HALTING or command.intent in VOLUME):
        return True
    if command.intent in VOLUME:
        return _is_its_volume(mention, where, referent)
    if implied_things(command, mention):
        return False
    if command.intent in _HALTING and not referent & where.index.of_kinds(_MOVING):
        playing = _with(where, Trait.PLAYBACK, "playing")
        return bool(playing if command.intent == "pause" or mention.places else heard(where, referent))
    only_closes = cues.of("action") == {"close"} and not cues.has("switching")
    is_about_it = command.intent in ("up", "down", "off") and not (referent or mention.terms or only_closes)
    return is_about_it and bool(heard(where, referent))


def _is_its_volume(mention: Mention, where: ParseContext, referent: Devices) -> bool:
    players, calls = where.index.having("kind", Kind.PLAYER), where.context.calls
    if mention.places:
        return bool(candidates(mention.plus(_MUSIC), where))
    is_still_its_own = bool(calls) and calls[-1].name == SET_VOLUME
    return not where.is_sounding and bool(referent & players or (heard(where, referent) and not is_still_its_own))


def _narrowed(command: Command, mention: Mention, where: ParseContext, referent: Devices) -> Mention:
    """With a noun and, where it names no player and no place, with the players that are likeliest meant."""
    if not any(term.is_noun and not term.is_place for term in mention.terms) and not mention.has("recalled"):
        mention = mention.plus(_MUSIC)
    elif mention.thing == "everything":
        mention = replace(mention, terms=(*mention.places, _MUSIC), flags=mention.flags | {"all"})
    is_vague = mention.thing in ("music", "player", "radio") and len(mention.terms) == len(mention.places) + 1
    if not is_vague or mention.among is not None or (mention.is_named and mention.thing != "music"):
        return mention
    possible, index = candidates(mention, where), where.index
    here = possible if mention.places or mention.has("all", "home") else possible & _nearby(where)
    if command.intent in ("play_music", "on"):
        sounding = possible & ~index.having("class", "tv")
        likeliest = [referent & possible if command.corrects and not mention.places else 0, sounding & here, here]
    else:
        trait, value = {"resume_music": (Trait.PLAYBACK, "paused"), "unmute": (Trait.MUTED, True)}.get(
            command.intent, (Trait.PLAYBACK, "playing")
        )
        fitting = possible & _with(where, trait, value) * (not command.time.is_later)
        elsewhere = 0 if mention.has("here") or (here and command.intent == "resume_music") else fitting
        just_now = 0 if mention.has("all", "home", "here") else referent & possible
        likeliest = [fitting & just_now, fitting & here, elsewhere, just_now, here]
    among = next(filter(None, likeliest), None)
    flags = mention.flags | {"plural"} if mention.has("home") else mention.flags
    return replace(mention, among=among, flags=flags)


def _asking(mentions: tuple[Mention, ...], where: ParseContext, about: dict[str, str]) -> Resolved:
    index, result = where.index, Resolved()
    for mention in mentions:
        if not (found := candidates(mention, where, lambda these: these & index.having("kind", Kind.PLAYER))):
            raise Unresolved(misses.miss(mention, where))
        result.calls += [
            Call("get_state", address_of(one, index.everything, index) | about) for one in index.listed(found)
        ]
        result.devices |= found
    return result
