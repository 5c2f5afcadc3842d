"""The terminal. Whatever a user wrote goes through `plain`, so that it stays text."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """The text with any character that could steer a terminal replaced."""
    return _CONTROLS.sub("?", text)


def console(*, errors: bool = False) -> "Console":
    """A console that reads no markup, emoji codes or highlights into what it prints."""
    from rich.console import Console

    return Console(stderr=errors, markup=False, emoji=False, highlight=False)
