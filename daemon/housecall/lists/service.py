"""What the page and `housecall lists` see of the lists, and ask of them."""

from typing import Any

from housecall.calls.refusal import Refusal
from housecall.calls.tool import Result
from housecall.errors import HousecallError
from housecall.languages.language import Language, phrase
from housecall.lists.lists import Lists
from housecall.lists.names import SHOPPING, name_in, spoken_name
from housecall.lists.tools import ListFunctions
from housecall.store.lists import ItemList


class ListService:
    def __init__(self, lists: Lists, language: Language) -> None:
        self._lists, self._functions, self._language = lists, ListFunctions(lists), language

    async def respond(self, request: Any) -> dict[str, Any]:
        """JSON in, JSON out. Raises `HousecallError`."""
        try:
            async with self._lists.writing:
                result = await self._change(request)
        except Refusal as refusal:
            result = Result(refusal.reason, failed=True)
        reply = self._language.say_all([result.reply]) if result else ""
        if result and result.failed:
            raise HousecallError(" ".join(filter(None, (reply, self._lists.own.fault))))
        name = request.get("list")
        shown = filter(None, [self._lists.find(name)]) if isinstance(name, str) else self._with_shopping()
        return {"reply": reply, "lists": list(map(self._listed, shown)), "error": self._lists.own.fault}

    async def _change(self, request: Any) -> Result | None:
        functions = self._functions
        match request:
            case {"list": str(name), "add": str(items)}:
                return await functions.add_to_list(items, name)
            case {"list": str(name), "remove": str(items)}:
                return await functions.remove_from_list(items, name, done=request.get("done") is True)
            case {"list": str(name), "item": str(text), "done": bool(done)}:
                target = self._lists.find(name)
                if not (target and (same := [item for item in target.items if item.text == text])):
                    return Result(phrase("page.already_gone"), failed=True)
                await self._lists.tick(target, same, done)
            case {"list": str(name), "clear": "ticked"} if target := self._lists.find(name):
                await self._lists.remove(target, [item for item in target.items if item.done])
            case {"list": str(name), "clear": "all"}:
                return await functions.clear_list(name)
            case {"list": str(name), "delete": True}:
                return await functions.delete_list(name)
            case {"list": str(name)}:
                return await functions.read_list(name)
        return None

    def _with_shopping(self) -> list[ItemList]:
        """So that the page always has somewhere to type."""
        return [*([] if self._lists.find(SHOPPING) else [ItemList(SHOPPING)]), *self._lists.all]

    def _listed(self, each: ItemList) -> dict[str, Any]:
        spoken = spoken_name(each.name)
        title = self._language.say(phrase(f"{spoken.key}_title", name=name_in(each.name) or each.name))
        items = [{"text": item.text, "done": item.done} for item in each.items]
        return {"name": each.name, "title": self._language.join([title]), "items": items}
