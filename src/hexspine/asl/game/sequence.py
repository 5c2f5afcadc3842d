"""The sequence of play (A3)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from hexspine.asl.game import (
    advancing,
    close_combat,
    concealment,
    firing,
    gunfire,
    melee,
    moving,
    rally,
    routing,
    snipers,
    victory,
)
from hexspine.asl.game.marks import ending_with
from hexspine.asl.game.table import AslTable
from hexspine.core.table import Step

PHASES: Mapping[str, Callable[[AslTable], Sequence[Step]]] = {
    "RPh": rally.phase,
    "PFPh": firing.prep_fire,
    "MPh": moving.phase,
    "DFPh": firing.final_fire,
    "AFPh": firing.advancing_fire,
    "RtPh": routing.phase,
    "APh": advancing.phase,
    "CCPh": close_combat.phase,
}
_COMING_OFF = {phase: ending_with(phase) for phase in PHASES}


def phase_name(table: AslTable, short: str) -> str:
    return next(str(phase["name"]) for phase in table.charts.data["sequence"]["phases"] if phase["short"] == short)


@dataclass(frozen=True)
class PlayerTurn(Step):
    turn: int
    attacker: int

    def run(self, table: AslTable) -> None:
        table.turn, table.attacker = self.turn, self.attacker
        snipers.take_post(table)
        table.then(*map(Phase, PHASES), EndOfTurn())


@dataclass(frozen=True)
class Phase(Step):
    name: str

    def run(self, table: AslTable) -> None:
        table.phase = self.name
        melee.free_the_unheld(table)
        if table.cup.listening:
            side = table.scenario.sides[table.attacker]
            table.say(f"Turn {table.turn}, {side} turn: {phase_name(table, self.name)} Phase", "heading")
        table.then(*PHASES[self.name](table), EndOfPhase())


@dataclass(frozen=True)
class EndOfPhase(Step):
    def run(self, table: AslTable) -> None:
        coming_off, ends_turn = _COMING_OFF[table.phase], table.phase == "CCPh"
        gunfire.review_acquisitions(table)
        table.bursts, table.has_opened_fire = [], False
        for piece in table.pieces.values():
            if piece.marks:
                piece.marks = piece.marks - coming_off
            if ends_turn:
                piece.spent = 0
                if piece.status == "pinned":
                    piece.status = "good order"
        victory.judge(table, is_last=False)


@dataclass(frozen=True)
class EndOfTurn(Step):
    def run(self, table: AslTable) -> None:
        concealment.gain(table)
        ends_game_turn = table.attacker != table.scenario.first
        if table.turn + (ends_game_turn - 1) / 2 >= table.scenario.turns:
            victory.judge(table, is_last=True)
        else:
            table.then(PlayerTurn(table.turn + ends_game_turn, table.defender))
