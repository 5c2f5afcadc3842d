"""The pieces of a scenario in the players' words: `2x 4-6-7, LMG, 9-1`, `Opel Blitz towing PaK 38`, `6 A-P mines`."""

import re
from collections.abc import Callable

from hexspine.asl.game.pieces import Kind, Piece
from hexspine.asl.game.table import AslTable
from hexspine.asl.infantry.listing import SIZES, Listed, read_stack, starts_with_unit, unread_runs
from hexspine.asl.pieces.model import Gun, Vehicle
from hexspine.core.words import fold, listed, quoted

MAX_PIECES = 300
Finder = Callable[[str], Gun | Vehicle]

_FORTIFICATIONS = {
    "foxhole": ("foxhole", (1, 2, 3)),
    "wire": ("wire", (0,)),
    "mine": ("A-P mines", (6, 8, 12)),
    "apmine": ("A-P mines", (6, 8, 12)),
    "atmine": ("A-T mines", (1, 2, 3, 4, 5)),
}
_PLAIN_WEAPONS = ("LMG", "MMG", "HMG", ".50 HMG", "FT", "DC")
_MARKS = ("wounded", "fanatic")


class Roster:
    """Adds one group's pieces to a table, off the map. Its methods raise ValueError."""

    def __init__(self, table: AslTable, side: int, find: Finder) -> None:
        self._table, self._side, self._find = table, side, find
        self._nation = table.scenario.forces[side].nation
        self.pieces: list[Piece] = []

    def read(self, text: str) -> list[Piece]:
        for entry in filter(None, (" ".join(part.split()) for part in re.split("[,;\n]", text))):
            several = re.fullmatch(r"(\d\d?) ?[x×] ?(.+)", entry, re.IGNORECASE)
            for _ in range(int(several[1]) if several else 1):
                self._entry(several[2] if several else entry)
        if not self.pieces:
            raise ValueError('names no piece. Write such as "4-6-7 LMG, 9-1".')
        return self.pieces

    def _entry(self, text: str) -> None:
        works = re.fullmatch(r"(?:(\d\d?)(?:s|factors?|squads?)?)?([a-z]+?)s?", fold(text))
        if works and works[2] in _FORTIFICATIONS:
            name, strengths = _FORTIFICATIONS[works[2]]
            strength = int(works[1] or strengths[0])
            if strength not in strengths:
                allowed = f"a strength of {listed([*map(str, strengths)], 'or')}" if strengths[0] else "no strength"
                raise ValueError(f"{quoted(text)}: {name} can have {allowed}. For several, write 2x before it.")
            self._add("fortification", name).strength = strength
            return
        words = [] if re.match(r"(?i)baz ?4\d", text) else text.split()
        while words and (not starts_with_unit(" ".join(words)) or unread_runs(" ".join(words))):
            words.pop()
        if words and words[-1].upper() == "BAZ" and len(words) < len(text.split()):
            words.pop()
        for unit in read_stack(" ".join(words)):
            self._unit(unit)
        if rest := re.sub(r"(?i)^(with|and|\+) ", "", " ".join(text.split()[len(words) :])):
            self._named(*re.split("(?i) towing ", rest, maxsplit=1))

    def _unit(self, unit: Listed) -> None:
        name = unit.counter
        if extra := sorted(unit.words - {*SIZES, *_MARKS}):
            hint = " Give its group concealed = true." * (extra[0] == "concealed")
            raise ValueError(f"a {name} cannot begin a game as {extra[0]}.{hint}")
        if name in ("PF", "PFk", "MOL", "sniper"):
            raise ValueError(
                f"{name} is not a piece: Panzerfausts go by the date, a sniper by san, and MOL is left out"
            )
        if name == "dummy":
            self._add("dummy", name)
        elif name in _PLAIN_WEAPONS:
            self._hand_over(self._add("weapon", name))
        elif unit.is_weapon:
            self._named(f"{self._nation} ATR" if name == "ATR" else name)
        else:
            piece = self._add("infantry", name)
            piece.size = next((size for size in SIZES if size in unit.words), "")
            piece.size, piece.marks = self._table.counter(piece).size, set(unit.words.intersection(_MARKS))

    def _model(self, name: str) -> Gun | Vehicle:
        model = self._find(name)
        if self._table.scenario.models.setdefault(model.title, model) != model:
            raise ValueError(f"two different counters are called {quoted(model.title)}")
        return model

    def _crew(self) -> str:
        crews = self._table.charts.units["crews"]
        return str(max(crews.get(self._nation, crews["german"])))

    def _named(self, name: str, towed: str = "") -> None:
        model = self._model(name)
        if isinstance(model, Vehicle):
            vehicle = self._add("vehicle", model.title)
            if towed:
                self._tow(vehicle, model, towed)
            return
        if towed:
            raise ValueError(f"the {model.title} is no vehicle, and cannot tow")
        if model.on_vehicle or model.is_panzerfaust or model.kind == "MG":
            raise ValueError(f"the {model.title} is not a piece by itself")
        if not model.is_support_weapon and not self._has_free_crew():
            self._unit(Listed(self._crew(), frozenset({"crew"})))
        self._hand_over(self._add("weapon" if model.is_support_weapon else "gun", model.title))

    def _has_free_crew(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].size == "crew"

    def _tow(self, vehicle: Piece, model: Vehicle, name: str) -> None:
        gun = self._model(name)
        if isinstance(gun, Vehicle) or gun.is_support_weapon:
            raise ValueError(f"the {gun.title} is no Gun, and cannot be towed")
        if model.towing is None or gun.manhandling is None or model.towing > gun.manhandling:
            raise ValueError(f"the {model.title} cannot tow the {gun.title}: it needs a T# within the M# (C10.1)")
        piece = self._add("gun", gun.title)
        piece.holder, piece.riding_crew = vehicle.id, (self._crew(), "crew")
        if "QSU" not in gun.marks:
            piece.marks.add("limbered")

    def _hand_over(self, weapon: Piece) -> None:
        holder = next((piece for piece in reversed(self.pieces) if piece.kind == "infantry"), None)
        if holder is None:
            raise ValueError(f'the {weapon.name} needs a unit before it to hold it, as in "4-6-7 {weapon.name}"')
        weapon.holder = holder.id

    def _add(self, kind: Kind, name: str) -> Piece:
        if self._table.made[self._side] >= MAX_PIECES:
            raise ValueError(f"a side has more than the limit of {MAX_PIECES} pieces")
        self.pieces.append(self._table.add(self._side, kind, name))
        return self.pieces[-1]
