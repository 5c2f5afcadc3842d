"""What a game of ASL starts from."""

from typing import Any, NamedTuple

from hexspine.asl.game.field import Field
from hexspine.asl.game.pieces import Piece
from hexspine.asl.game.table import AslTable
from hexspine.asl.infantry.units import Counter
from hexspine.asl.nations import Nation
from hexspine.asl.pieces.model import Gun, Vehicle
from hexspine.core.table import Scenario


class Force(NamedTuple):
    nation: Nation
    elr: int = 3
    san: int = 0
    edge: str = "west"
    """Its friendly board edge."""


class AslScenario(Scenario):
    game = "asl"
    table = AslTable

    field: Field
    date: str
    turns: float
    """A half is a last turn for the first side alone."""
    first: int
    forces: tuple[Force, Force]
    is_strict: bool = False
    """LOS is checked only after a shot is declared, and a blocked shot is spent (A6.11)."""

    def __init__(self) -> None:
        self.models: dict[str, Gun | Vehicle] = {}
        """The counters of its Guns, vehicles, light mortars and anti-tank weapons, by a piece's name."""
        self.counters: dict[tuple[int, str, str], Counter] = {}
        self.kept: dict[Any, Any] = {}
        """What the rules have worked out from plain facts, for any game of this scenario."""

    def vehicle(self, piece: Piece) -> Vehicle:
        model = self.models[piece.name]
        assert isinstance(model, Vehicle)
        return model

    def gun(self, piece: Piece) -> Gun | None:
        """The ordnance that a piece is, or that a vehicle mounts."""
        model = self.models.get(piece.name)
        return model.gun if isinstance(model, Vehicle) else model
