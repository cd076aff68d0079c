"""The list functions."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from housecall.calls.method_tool import Method, MethodTool
from housecall.calls.refusal import Refusal
from housecall.calls.tool import Asker, Result
from housecall.functions.catalog import Catalog
from housecall.languages.language import AnyOf, Phrase, and_more, phrase
from housecall.lists.items import is_a_chore, items_in, meant_by
from housecall.lists.lists import ListChange, Lists
from housecall.lists.names import SHOPPING, TO_DO, name_in, speaks_of_a_list, spoken_name
from housecall.store.lists import ItemList, ListItem

_MOST_READ_OUT = 40


def usual_list(items: str) -> str:
    return TO_DO if is_a_chore(items) else SHOPPING


def items_for(name: str, text: str) -> list[str]:
    own = name_in(name)
    return items_in(text, are_chores=own == TO_DO or (own != SHOPPING and is_a_chore(text)))


class ListFunctions:
    def __init__(self, lists: Lists) -> None:
        self.lists = lists

    async def add_to_list(self, items: str, list_name: str | None = None) -> Result:
        """Put things on a shopping, to-do or other list. A list that is not there is made.

        Args:
            items: One or several, parted by commas.
            list_name: Such as shopping, to-do or packing.
        """
        name = list_name or usual_list(items)
        if not (texts := items_for(name, items)):
            raise Refusal("missing_value")
        change = await self.lists.add(name, texts)
        added, which = [item.text for item in change.new], spoken_name(change.name)
        is_new = change.was_created and change.name not in (SHOPPING, TO_DO)
        told = [phrase("lists.started" if is_new else "lists.added", items=added, list=which)] * bool(added)
        if already := [text for text in texts if text not in added]:
            told.append(phrase("lists.already", items=already, list=which))
        return self._undoable(told, change) if added else Result(told[0])

    async def read_list(self, list_name: str | None = None, item: str | None = None) -> Result:
        """Tell what is on a list. With no name, tell which lists there are.

        Args:
            list_name: Such as shopping, to-do or packing.
            item: Only tell whether this is on it.
        """
        if not list_name:
            if not item:
                return Result(self._all_lists())
            holding = [spoken_name(each.name) for each in self.lists.holding(item)]
            return Result(phrase("lists.has" if holding else "lists.on_none", items=item, list=holding))
        target = self._existing(list_name)
        which, texts = spoken_name(target.name), [each.text for each in target.open_items]
        if item:
            found, missing = _sought(item, target.name, target.open_items)
            told = [phrase("lists.has", items=[one.text for some in found for one in some], list=which)] * bool(found)
            return Result(_together(told + [phrase("lists.lacks", items=AnyOf(missing), list=which)] * bool(missing)))
        if not texts:
            return Result(phrase("lists.empty", list=which))
        more = and_more("lists.more", texts, _MOST_READ_OUT)
        key = "lists.one" if len(texts) == 1 else "lists.several"
        return Result(phrase(key, list=which, count=len(texts), items=[*texts[:_MOST_READ_OUT], *more]))

    async def remove_from_list(self, items: str, list_name: str | None = None, done: bool = False) -> Result:
        """Take things off a list, or tick them off.

        Args:
            items: One or several, parted by commas.
            list_name: Such as shopping, to-do or packing. With none, the list that holds them.
            done: Tick them off, so that they stay on the page, struck through.
        """
        target = self._existing(list_name) if list_name else self._holding(items)
        which = spoken_name(target.name)
        found, missing = _sought(items, target.name, target.open_items if done else target.items)
        if several := next((some for some in found if len(some) > 1), None):
            raise Refusal("which_item", list=which, items=[one.text for one in several[:_MOST_READ_OUT]])
        told = [phrase("lists.lacks", items=AnyOf(missing), list=which)] * bool(missing)
        if not (meant := list(dict.fromkeys(some[0] for some in found))):
            return Result(phrase("lists.lacks", items=AnyOf(missing or [items]), list=which), failed=True)
        change = await (self.lists.tick if done else self.lists.remove)(target, meant)
        key = "lists.ticked" if done else "lists.removed"
        return self._undoable([phrase(key, items=[one.text for one in meant], list=which), *told], change)

    async def clear_list(self, list_name: str) -> Result:
        """Take everything off a list.

        Args:
            list_name: Such as shopping, to-do or packing.
        """
        target = self._existing(list_name)
        if not target.items:
            return Result(phrase("lists.empty", list=spoken_name(target.name)))
        change = await self.lists.remove(target, target.items)
        return self._undoable([phrase("lists.cleared", list=spoken_name(target.name))], change)

    async def create_list(self, list_name: str) -> Result:
        """Start an empty list.

        Args:
            list_name: What it is to be called.
        """
        change = await self.lists.add(list_name, ())
        told = phrase("lists.created" if change.was_created else "lists.exists", list=spoken_name(change.name))
        return self._undoable([told], change) if change.was_created else Result(told)

    async def delete_list(self, list_name: str) -> Result:
        """Delete a list, with all that is on it.

        Args:
            list_name: Such as shopping, to-do or packing.
        """
        target = self._existing(list_name)
        if not self.lists.find(list_name):
            return Result(phrase("lists.empty", list=spoken_name(target.name)))
        change = await self.lists.delete(target)
        return self._undoable([phrase("lists.deleted", list=spoken_name(target.name))], change)

    def _all_lists(self) -> Phrase:
        self._check_they_are_known()
        counted = [
            phrase("lists.counted", list=spoken_name(each.name), count=len(each.open_items)) for each in self.lists.all
        ]
        return phrase("lists.all", lists=counted) if counted else phrase("lists.none")

    def _existing(self, name: str) -> ItemList:
        """The shopping list and the to-do list are always there."""
        if found := self.lists.find(name):
            return found
        self._check_they_are_known()
        if name_in(name) not in (SHOPPING, TO_DO):
            raise Refusal("no_list", name=name_in(name) or name)
        return ItemList(name_in(name))

    def _holding(self, items: str) -> ItemList:
        holding = {each.name: each for text in (items, *items_in(items)) for each in self.lists.holding(text)}
        if len(holding) > 1:
            raise Refusal("which_list", lists=list(map(spoken_name, holding)))
        if not holding:
            self._check_they_are_known()
            raise Refusal("on_no_list", items=items)
        return next(iter(holding.values()))

    def _check_they_are_known(self) -> None:
        if self.lists.own.fault and not self.lists.own.lists:
            raise Refusal("lists_unreadable")

    def _undoable(self, told: Sequence[Phrase], change: ListChange) -> Result:
        return Result(_together(told), undo=partial(self._take_back, change))

    async def _take_back(self, change: ListChange) -> Result:
        async with self.lists.writing:
            await self.lists.take_back(change)
        which = spoken_name(change.name)
        if change.new:
            return Result(phrase("lists.removed", items=[item.text for item in change.new], list=which))
        return Result(phrase("lists.deleted" if change.was_created else "lists.restored", list=which))


class ListTool(MethodTool):
    def __init__(self, body: Method, lists: Lists) -> None:
        super().__init__(body, read_only=body.__name__ == "read_list")
        self.needs_yes = self.name in ("clear_list", "delete_list")
        self.lists = lists

    async def run(self, arguments: Mapping[str, Any], asker: Asker) -> Result:
        async with self.lists.writing:
            return await super().run(arguments, asker)

    def asks_first(self, arguments: Mapping[str, Any]) -> bool:
        found = self.lists.find(arguments["list_name"]) if self.needs_yes else None
        return bool(found and found.open_items)

    def describe_call(self, arguments: Mapping[str, Any]) -> Phrase:
        items, name = arguments.get("items", ""), arguments["list_name"]
        name = name or (usual_list(items) if self.name == "add_to_list" else "")
        found = self.lists.find(name) if name else None
        return phrase(
            "action.tick_off" if arguments.get("done") else f"action.{self.name}",
            items=items_for(name, items) or items,
            list=spoken_name(name) if name else phrase("lists.any"),
            count=len(found.open_items) if found else 0,
        )

    def could_serve(self, text: str) -> bool:
        return speaks_of_a_list(text)


def list_tools(lists: Lists) -> list[ListTool]:
    own = ListFunctions(lists)
    bodies = (own.add_to_list, own.read_list, own.remove_from_list, own.clear_list, own.create_list, own.delete_list)
    return [ListTool(body, lists) for body in bodies]


def lists_in(catalog: Catalog) -> Lists | None:
    return next((tool.lists for tool in catalog.values() if isinstance(tool, ListTool)), None)


def _sought(text: str, name: str, items: Sequence[ListItem]) -> tuple[list[list[ListItem]], list[str]]:
    """What each thing in the text may mean, and the things that are not there."""
    if whole := meant_by(text, items):
        return [whole], []
    meant = {one: meant_by(one, items) for one in items_for(name, text)}
    return [some for some in meant.values() if some], [one for one, some in meant.items() if not some]


def _together(told: Sequence[Phrase]) -> Phrase:
    return phrase("turn.both", first=told[0], second=told[1]) if told[1:] else told[0]
