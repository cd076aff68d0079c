"""Figures and signs written out, where espeak-ng would say them wrongly. Piper's voices read through it too."""

import re

from housecall.languages.language import load_language


class Respelling:
    def __init__(self, language: str) -> None:
        rules = load_language(language).data("respelling")["rules"]
        self._rules = [(re.compile(pattern), replacement) for pattern, replacement in rules]

    def of(self, text: str) -> str:
        for pattern, replacement in self._rules:
            text = pattern.sub(replacement, text)
        return text
