"""Plays a saved game's orders again under today's rules, and finds where they first disagree."""

from hexspine.core.cup import NeedsDiceError, TellingCup
from hexspine.core.errors import ForbiddenError, MalformedError
from hexspine.core.menu import Menu
from hexspine.core.table import Scenario, Table
from hexspine.core.words import counted, quoted
from hexspine.play.saved import RULES_VERSION, Entry, Saved

_KEPT_EVERY = 25


class Replay:
    def __init__(self, saved: Saved, scenario: Scenario, source: str) -> None:
        self._orders = saved.orders
        self.last = saved.last_table(scenario, source)
        self.actions = 0
        self.agreed = 0
        """How many of the orders could be played again."""
        self._kept: list[Table] = []
        self.disagreement = self._check(scenario.begin())
        if self.disagreement and saved.rules_version != RULES_VERSION:
            self.disagreement += (
                f" (it was played under version {saved.rules_version} of the rules, not {RULES_VERSION})"
            )

    def _check(self, table: Table) -> str:
        for entry in self._orders:
            if self.agreed % _KEPT_EVERY == 0:
                self._kept.append(table.copy())
            try:
                self.actions += _play(table, entry)
            except ForbiddenError as forbidden:
                why = f"{forbidden.refusal.reason} ({forbidden.refusal.rule})"
            except NeedsDiceError as needs:
                why = f"it has no dice for {needs.next_roll.label}"
            except MalformedError as error:
                why = str(error)
            else:
                self.agreed += 1
                continue
            return f"order {self.agreed + 1}, {quoted(' '.join(entry.words))}: {why}"
        ours, theirs = table.dump(), self.last.dump()
        differing = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
        return f"the last position: the orders lead to other {', '.join(differing)}" if differing else ""

    def table_after(self, count: int) -> Table:
        """From the first order that disagrees, there is only the last position."""
        if count > self.agreed or count == len(self._orders):
            return self.last
        table = self._kept[count // _KEPT_EVERY].copy()
        for entry in self._orders[count - count % _KEPT_EVERY : count]:
            _play(table, entry)
        return table


def _play(table: Table, entry: Entry) -> int:
    """Gives the number of actions in the order. The wording of its record may have changed, but not the dice in it."""
    if table.actor not in (entry.side, None):
        raise MalformedError("the decision is the other side's")
    option, choices = table.follow(entry.words)
    if isinstance(option, Menu):
        raise MalformedError(f"it is not complete. {option.prompt}")
    cup = TellingCup(entry.dice)
    table.carry_out(option, cup)
    if tuple(cup.faces) != entry.dice:
        raise MalformedError(f"it rolls {counted(len(cup.faces), 'die', 'dice')}, and has {len(entry.dice)}")
    if [line.dice for line in cup.lines if line.dice] != [line.dice for line in entry.record if line.dice]:
        raise MalformedError("its dice are not those that the record tells of")
    return choices
