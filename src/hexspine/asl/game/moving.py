"""The Movement Phase (A3.3, A4.2): one unit, stack or vehicle after another."""

from collections.abc import Sequence
from dataclasses import dataclass

from hexspine.asl.game import driving, marching
from hexspine.asl.game.orders import Offerings, piece_menu
from hexspine.asl.game.table import AslTable
from hexspine.core.menu import Menu, do
from hexspine.core.table import Decision, Step

_MOVES: Offerings = {"infantry": (marching.offers,), "dummy": (marching.offers,), "vehicle": (driving.offers,)}
_DONE = {"done": do("End the phase", AslTable.leave)}


def phase(table: AslTable) -> Sequence[Step]:
    return [Movement(table.attacker), driving.MustMove(), EndOfMovement()]


@dataclass(frozen=True)
class Movement(Decision):
    stays = True

    def menu(self, table: AslTable) -> Menu:
        return piece_menu(table, table.of[self.side], _MOVES, "Movement: choose who moves next.", _DONE, "A4.2")


@dataclass(frozen=True)
class EndOfMovement(Step):
    def run(self, table: AslTable) -> None:
        table.holds_fire, table.residual = False, {}
        table.smoke = [smoke for smoke in table.smoke if smoke.kind != "grenade smoke"]
