"""Boarding a vehicle and leaving it: each is a move action of the squad's (SG p.24)."""

from functools import partial

from hexspine.core.errors import Refusal
from hexspine.core.menu import Menu, Option, do, more
from hexspine.stargrunt.game import moving
from hexspine.stargrunt.game.ground import GOINGS
from hexspine.stargrunt.game.pieces import ROUTED, Unit
from hexspine.stargrunt.game.table import Offers, SgTable
from hexspine.tabletop.moves import move_menu
from hexspine.tabletop.points import Point

RULE = "SG p.24"
REACH = 6


def has_room(table: SgTable, vehicle: Unit, squad: Unit) -> bool:
    """Power armor needs a vehicle that was built for it."""
    fittings = table.fittings(vehicle)
    if squad.has_power_armor and not any("power-armored" in step.label for step in fittings.used.steps):
        return False
    return sum(len(each.fit) + len(each.carried) for each in (squad, *table.passengers(vehicle))) <= fittings.passengers


def offers(table: SgTable, unit: Unit) -> Offers:
    if unit.is_vehicle:
        return
    refusal = moving.why_not_move(unit)
    if unit.aboard:
        if table.units[unit.aboard].suppression:
            refusal = Refusal("nobody may leave a suppressed vehicle", "SG p.18")
        yield "dismount", refusal or more(f'Dismount, to within {REACH}"', _where, unit)
        return
    near = [each for each in table.of[unit.side] if each.is_vehicle and each.at.distance(unit.at) <= REACH]
    near = [each for each in near if has_room(table, each, unit)]
    if unit.confidence == ROUTED:
        refusal = Refusal("a Routed unit can only withdraw", "SG p.21")
    elif not near:
        refusal = Refusal(f'no vehicle with room for it is within {REACH}"', RULE)
    yield "board", refusal or more("Board a vehicle", _which, unit, near)


def _which(table: SgTable, unit: Unit, near: list[Unit]) -> Menu:
    return Menu("Which vehicle?", {each.id: do(f"Board {each.name}", _board, unit, each) for each in near})


def _board(table: SgTable, unit: Unit, vehicle: Unit) -> None:
    table.say(f"{table.named(unit)} boards {vehicle.name}.", "order")
    if moving.dares(table, unit, unit.in_position):
        moving.go(table, unit, vehicle.at)
        if not unit.fate and unit.at == vehicle.at:
            unit.aboard = vehicle.id


def _where(table: SgTable, unit: Unit) -> Menu:
    terrain, going, goals = table.ground.terrain, GOINGS[unit.mobility], moving.goals(table, unit)
    option_for = partial(_option, table, unit, moving.nearest_enemy(table, unit))
    prompt = f"Where does {unit.name} dismount?"
    return move_menu(prompt, terrain, unit.at, REACH, going, goals, option_for, RULE, moving.stay(unit))


def _option(table: SgTable, unit: Unit, enemy: Unit | None, label: str, end: Point) -> Option:
    moving.check_room(table, unit, end)
    tests = moving.tests_to_move(table, unit, enemy, end)
    return do(label + ", if it passes a reaction test" * tests, _dismount, unit, end, tests)


def _dismount(table: SgTable, unit: Unit, end: Point, tests: int) -> None:
    table.say(f"{table.named(unit)} dismounts to {end.word}.", "order")
    if moving.dares(table, unit, tests):
        unit.aboard = ""
        moving.go(table, unit, end)
