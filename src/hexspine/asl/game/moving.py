"""The Movement Phase (A3.3, A4.2): one unit, stack or vehicle after another."""

from collections.abc import Sequence
from dataclasses import dataclass

from hexspine.asl.game import berserk, driving, entering, marching
from hexspine.asl.game.orders import Offerings, piece_menu
from hexspine.asl.game.table import AslTable
from hexspine.core.menu import Menu, do
from hexspine.core.table import Decision, Step

_MOVES: Offerings = {"infantry": (marching.offers,), "dummy": (marching.offers,), "vehicle": (driving.offers,)}
_CHARGES: Offerings = {"infantry": (berserk.charges,)}
_DONE = {"done": do("End the phase", AslTable.leave)}


def phase(table: AslTable) -> Sequence[Step]:
    return [marching.StartOfMovement(), Movement(table.attacker), driving.MustMove(), EndOfMovement()]


@dataclass(frozen=True)
class Movement(Decision):
    stays = True

    def menu(self, table: AslTable) -> Menu:
        if raging := [
            each for each in table.of[self.side] if each.status == "berserk" and any(berserk.charges(table, each))
        ]:
            return piece_menu(table, raging, _CHARGES, "Berserk units charge before anyone else moves.", {}, "A15.43")
        menu = piece_menu(table, table.of[self.side], _MOVES, "Movement: choose who moves next.", _DONE, "A4.2")
        return entering.with_arrivals(table, menu)


@dataclass(frozen=True)
class EndOfMovement(Step):
    def run(self, table: AslTable) -> None:
        table.holds_fire, table.residual = False, {}
        table.smoke = [smoke for smoke in table.smoke if smoke.kind != "grenade smoke"]
        berserk.calm_down(table)
