"""Games and their rule sets. No rule reads a global chart: each is handed the book of the rule set in play."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from hexspine.core.odds import Solver

Book = TypeVar("Book")


class RuleSet(Generic[Book]):
    """A game's charts as one rule set has them, with the odds already worked out under them."""

    def __init__(self, name: str, book: Book) -> None:
        self.name = name
        self.book = book
        self.solver = Solver()


class Game(NamedTuple):
    """What a game's package offers. Code is named as `module:attribute`, so a command loads only what it uses."""

    title: str
    questions: Mapping[str, str]
    book: Callable[[], Any]
    default_rules: str
    aliases: Mapping[str, str] = {}
