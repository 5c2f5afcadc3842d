"""Weapons by name: which kind each is, and its size."""

import re
from typing import NamedTuple

from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.words import quoted, suggestion
from hexspine.stargrunt.book import HOUSE, Book


class Weapon(NamedTuple):
    kind: str
    """`gun`, `missile`, `support` or `small arm`."""
    name: str
    size: int = 1

    def __str__(self) -> str:
        return f"{self.name}/{self.size}" if self.kind == "gun" else self.name


def find_weapon(text: str, book: Book, field: str = "weapon") -> Weapon:
    figures = book.figures
    name, size = book.names.get(text), None
    if name is None and (found := re.fullmatch(r"(.+?)[\s/]*(?:size\s*)?(\d{1,3})", text.strip(), re.IGNORECASE)):
        name, size = book.names.get(found[1]), int(found[2])
    if name is None or (size is not None and name not in figures.weapons):
        hint = suggestion(text.partition("/")[0] if text[-1:].isdigit() else text, book.names.words)
        raise MalformedError(f"{field}: {quoted(text)} is not a weapon of the {book.name} rules.{hint}")
    if name in figures.missiles:
        return Weapon("missile", name, figures.missiles[name].size)
    if name not in figures.weapons:
        return Weapon("support" if name in figures.support else "small arm", name)
    smallest, largest = figures.weapons[name].sizes
    if size is None:
        raise MalformedError(f"{field}: give its size, from {name}/{smallest} to {name}/{largest}")
    if not smallest <= size <= largest:
        sizes = f"sizes {smallest} to {largest}" if smallest < largest else f"size {smallest}"
        raise ForbiddenError(f"the {name} is made only in {sizes}", HOUSE if book.row(name, largest) else "SG p.29")
    return Weapon("gun", name, size)
