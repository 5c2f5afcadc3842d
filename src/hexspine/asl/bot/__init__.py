"""The computer opponent. All values are in squads: 1 is what a squad in Good Order is worth."""

from collections.abc import Callable
from typing import Any

from hexspine.asl.bot import driving, fighting, recovering, shooting, walking
from hexspine.asl.bot.choosing import Choice, by_default
from hexspine.asl.game.advancing import Advance
from hexspine.asl.game.close_combat import Declaring
from hexspine.asl.game.driving import Drive
from hexspine.asl.game.duels import GunDuel
from hexspine.asl.game.firing import FirePhase, FirstFire
from hexspine.asl.game.march import Marching
from hexspine.asl.game.moving import Movement
from hexspine.asl.game.rally import Rallies
from hexspine.asl.game.routing import Routing, Routs
from hexspine.asl.game.snipers import SniperAims
from hexspine.asl.game.table import AslTable


def _movement(table: AslTable, side: int) -> Choice | None:
    return driving.next_to_move(table, side) or walking.next_to_move(table, side)


_HANDLERS: dict[type[Any], Callable[[AslTable, int], Choice | None]] = {
    Rallies: recovering.rally,
    FirePhase: shooting.in_a_fire_phase,
    Movement: _movement,
    Marching: walking.next_step,
    Drive: driving.next_step,
    FirstFire: shooting.at_a_mover,
    GunDuel: shooting.duel,
    Routs: recovering.rout,
    Routing: recovering.rout_on,
    Advance: walking.advance,
    Declaring: fighting.declare,
    SniperAims: shooting.snipe,
}


def choose(table: AslTable) -> Choice:
    """A whole order, and why, from the table as the acting side sees it."""
    decision = table.steps[-1]
    handler = _HANDLERS.get(type(decision))
    return (handler and handler(table, decision.side)) or by_default(table)
