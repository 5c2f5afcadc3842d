"""Computer players."""

from random import Random
from typing import NamedTuple, Protocol

from hexspine.core.menu import Option, Order
from hexspine.core.table import Table


class Choice(NamedTuple):
    order: Order
    option: Option
    choices: int
    """How many of its words were a choice among two or more."""
    why: str = ""


class Player(Protocol):
    def choose(self, table: Table) -> Choice: ...


class RandomPlayer:
    """Takes any word of each menu. It reads nothing but the menus, which hold no secret of the other side's."""

    def __init__(self, random: Random) -> None:
        self._random = random.random

    def choose(self, table: Table) -> Choice:
        options, order, choices = table.menu().options, [], 0
        while True:
            word = list(options)[int(self._random() * len(options))]
            choices += len(options) > 1
            order.append(word)
            option = options[word]
            if option.is_final:
                return Choice(tuple(order), option, choices)
            options = option.work(table, *option.args).options
