"""A game that people play or watch: its orders with their dice, its record, dice typed roll by roll, and undo."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from hexspine.core.cup import Line, NeedsDiceError, TellingCup
from hexspine.core.dice import Faces
from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.menu import Menu, Order
from hexspine.core.rolled import NextRoll
from hexspine.core.table import Scenario, Table
from hexspine.core.words import counted

MAX_UNDO = 100


class Played(NamedTuple):
    side: int
    order: Order
    dice: Faces = ()


class Pending(NamedTuple):
    """An order that waits for dice. The table stays as it was, and it is run afresh with each further roll."""

    played: Played
    next_roll: NextRoll
    lines: list[Line]


class _Before(NamedTuple):
    table: Table
    lines: int
    choices: int


class Match:
    def __init__(self, scenario: Scenario, table: Table | None = None) -> None:
        self.scenario = scenario
        self.table = table or scenario.begin()
        self.played: list[Played] = []
        self.record: list[Line] = []
        self.choices = 0
        self.pending: Pending | None = None
        self._before: list[_Before] = []

    def give(self, order: Order, dice: Sequence[int] = (), random: Random | None = None) -> None:
        """Beyond the `dice` it rolls with the generator or, with none, waits. A refusal changes nothing."""
        if self.pending:
            raise ForbiddenError("the last order still waits for its dice", "sequence of play")
        self._run(order, tuple(dice), random)

    def roll(self, dice: Sequence[int], random: Random | None = None) -> None:
        """Go on with the order that waits for dice."""
        if not self.pending:
            raise ForbiddenError("no order is waiting for dice", "sequence of play")
        self._run(self.pending.played.order, (*self.pending.played.dice, *dice), random)

    def _run(self, order: Order, dice: Faces, random: Random | None) -> None:
        table, cup = self.table.copy(), TellingCup(dice, random)
        option, choices = table.follow(order)
        if isinstance(option, Menu):
            raise MalformedError(f"order: is not complete. {option.prompt}")
        side = table.steps[-1].side
        try:
            table.carry_out(option, cup)
        except NeedsDiceError as needs:
            self.pending = Pending(Played(side, order, tuple(cup.faces)), needs.next_roll, cup.lines)
            return
        if cup.left:
            raise MalformedError(f"dice: {counted(len(cup.left), 'die', 'dice')} too many")
        if cup.faces or cup.revealed or table.actor != side:
            self._before.clear()
        else:
            self._before = [*self._before[1 - MAX_UNDO :], _Before(self.table, len(self.record), self.choices)]
        self.table, self.pending = table, None
        self.played.append(Played(side, order, tuple(cup.faces)))
        self.record += cup.lines
        self.choices += choices

    @property
    def can_undo(self) -> bool:
        """Undo stops at a roll, a reveal or a change of player. To be asked for dice may itself reveal something."""
        return bool(self._before) and not self.pending

    def undo(self) -> None:
        if not self.can_undo:
            raise ForbiddenError("nothing can be taken back past a roll, a reveal or the other side's turn", "undo")
        self.table, lines, self.choices = self._before.pop()
        self.played.pop()
        del self.record[lines:]

    def record_for(self, side: int | None) -> list[Line]:
        """What a side may read. With none, it is what both may."""
        lines = self.record + (self.pending.lines if self.pending else [])
        return [line for line in lines if line.only in (None, side) or self.table.result]
