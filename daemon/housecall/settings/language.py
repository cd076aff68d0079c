"""The code of a language that has a folder in `languages/`."""

from typing import TYPE_CHECKING, Literal

from housecall.languages.language import LANGUAGES
from housecall.settings.section import AnyCase

if TYPE_CHECKING:
    LanguageCode = str
else:
    LanguageCode = AnyCase[Literal[LANGUAGES]]
