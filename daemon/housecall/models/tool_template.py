"""Makes an Ollama template show tools as JSON. Since Ollama 0.14, `{{ .Function }}` and its like print a Go struct."""

import re
from collections import ChainMap

_STRING = r'"(?:\\.|[^"\\])*"|`[^`]*`'
_ACTION = re.compile(rf"(\{{\{{-?\s*)(/\*.*?\*/|(?:{_STRING}|[^\"`])*?)(\s*-?\}}\}})", re.DOTALL)
_VALUE = r"(?:\$\w*|(?=\.))(?:(?:\.\w+)+|\.)?"  # `.`, `.Function`, `$tool` or `$.Tools`
_HEAD = re.compile(
    r"(?P<is_else>else\b\s*)?(?:(?P<keyword>if|range|with|define|block|end)\b\s*)?"
    r"(?:(?:\$\w+\s*,\s*)?(?P<variable>\$\w+)\s*:?=\s*)?(?P<pipeline>.*)",
    re.DOTALL,
)
# A path says where a value is in the template's data. `[]` stands for any item.
_STRUCT_PATH = re.compile(r"\.Tools\[](\.Function(\.Parameters(\.Properties\[])?)?)?")
_UNKNOWN = "?"


def with_json_tools(template: str) -> str:
    """The template, with `json` around each struct that it prints of a tool. One that prints none is unchanged."""
    scopes = [ChainMap({".": "", "$": ""})]  # for each open block, the paths of the dot and of the variables

    def path_of(value: str) -> str:
        if not re.fullmatch(_VALUE, value):
            return _UNKNOWN
        variable, dot, fields = value.partition(".")
        return scopes[-1].get(variable or ".", _UNKNOWN) + (dot + fields if fields else "")

    def as_json(value: re.Match[str]) -> str:
        return f"(json {value[0]})" if _STRUCT_PATH.fullmatch(path_of(value[0])) else value[0]

    def rewritten(action: re.Match[str]) -> str:
        opening, body, closing = action.groups()
        head = _HEAD.match(body)
        assert head
        is_else, keyword, variable, pipeline = head.groups()
        if (is_else or keyword == "end") and len(scopes) > 1:
            scopes.pop()
        path = path_of(pipeline) + ("[]" if keyword == "range" else "")
        if is_else or keyword not in (None, "end"):
            scopes.append(scopes[-1].new_child({} if keyword in (None, "if") else {".": path}))
        if variable:
            scopes[-1][variable] = path
        elif re.fullmatch(rf"{_VALUE}|print(f|ln)?\s.*", body, re.DOTALL) and not re.search(r"\bjson\b", body):
            body = re.sub(rf"{_STRING}|{_VALUE}", as_json, body)
        return opening + body + closing

    return _ACTION.sub(rewritten, template)
