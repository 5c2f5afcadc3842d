"""What a command unit does for the others: it transfers an action, or rallies them (SG pp.16-17)."""

from hexspine.core.errors import Refusal
from hexspine.core.menu import Menu, do, more
from hexspine.stargrunt.game import morale
from hexspine.stargrunt.game.pieces import LEVELS, ROUTED, Unit
from hexspine.stargrunt.game.table import Offers, SgTable

RULE = "SG p.16"
EARSHOT = 6


def offers(table: SgTable, unit: Unit) -> Offers:
    if not unit.is_command or unit.confidence == ROUTED:
        return
    under = [each for each in table.of[unit.side] if not each.is_command and contact(unit, each)]
    fresh = [each for each in under if "transfer" not in each.tried]
    nobody = Refusal("no unit is left that it can activate: each takes one transfer a turn (our reading)", RULE)
    yield "transfer", more("Transfer an action: another unit gets two", _to_whom, unit, fresh) if fresh else nobody
    worried = [each for each in under if each.confidence > each.best_confidence]
    if "rally" in unit.tried:
        yield "rally", Refusal("it may rally once in an activation", "SG p.17")
    elif worried:
        yield "rally", more("Rally a unit", _whom, unit, worried)


def contact(sender: Unit, unit: Unit) -> float:
    """The chance that a message gets through."""
    if sender.at.distance(unit.at) <= EARSHOT:
        return 1
    if sender.systems_out or unit.systems_out:
        return 0
    return morale.chance(sender.die, max(sender.leadership, unit.leadership))


def rally_chance(sender: Unit, unit: Unit) -> float:
    return contact(sender, unit) * morale.chance(unit.die, sender.leadership + unit.leadership)


def _communicates(table: SgTable, sender: Unit, unit: Unit) -> bool:
    needed = max(sender.leadership, unit.leadership)
    return contact(sender, unit) == 1 or table.roll(morale.beats, "Communicate", sender.die, needed, RULE)


def _to_whom(table: SgTable, sender: Unit, units: list[Unit]) -> Menu:
    options = {each.id: do(f"{each.name} ({contact(sender, each):.0%})", _transfer, sender, each) for each in units}
    return Menu("Which unit gets a fresh activation?", options)


def _transfer(table: SgTable, sender: Unit, unit: Unit) -> None:
    from hexspine.stargrunt.game.activation import activate

    table.say(f"{table.named(sender)} transfers an action to {unit.name}.", "order")
    if _communicates(table, sender, unit):
        unit.tried.append("transfer")
        activate(table, unit)


def _whom(table: SgTable, sender: Unit, units: list[Unit]) -> Menu:
    options = {
        each.id: do(f"{each.name}, {LEVELS[each.confidence]} ({rally_chance(sender, each):.0%})", _rally, sender, each)
        for each in units
    }
    return Menu("Which unit does it rally?", options)


def _rally(table: SgTable, sender: Unit, unit: Unit) -> None:
    table.say(f"{table.named(sender)} tries to rally {unit.name}.", "order")
    sender.tried.append("rally")
    needed = sender.leadership + unit.leadership
    if _communicates(table, sender, unit) and table.roll(morale.beats, "Rally", unit.die, needed, "SG p.17"):
        morale.set_confidence(table, unit, unit.confidence - 1)
