"""ASL's charts. The figures are in the TOML files beside this module."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hexspine.files import read_toml

T = TypeVar("T")

LAST_ROW = 15


class Column:
    """One column of the IFT. There is one object for each, so it hashes by identity."""

    __slots__ = ("firepower", "kill_row", "results", "vehicle")

    def __init__(self, firepower: float, vehicle: int, results: list[str]) -> None:
        self.firepower = firepower
        self.vehicle = vehicle
        self.results = (*results, *["none"] * (LAST_ROW + 1 - len(results)))
        self.kill_row = max((row for row, result in enumerate(results) if "K" in result), default=0)
        """The Final DR that gives K/#."""

    def result(self, final: int) -> str:
        return self.results[0 if final < 0 else LAST_ROW if final > LAST_ROW else final]


NO_COLUMN = Column(0, -99, [])
"""Less than 1 FP, which does nothing."""


class Ground(NamedTuple):
    tem: int
    rule: str
    traits: frozenset[str]


def from_each(table: Mapping[str, T], value: float) -> T | None:
    """The entry with the highest key that does not exceed `value`."""
    best = _highest_key(tuple(table), value)
    return None if best is None else table[best]


@lru_cache(maxsize=1024)
def _highest_key(keys: tuple[str, ...], value: float) -> str | None:
    return max((key for key in keys if float(key) <= value), key=float, default=None)


class Charts:
    """The charts of one rule set."""

    def __init__(self) -> None:
        data = {path.stem: read_toml(path) for path in Path(__file__).parent.glob("*.toml")}
        self.ift: dict[str, Any] = data["ift"]
        self.to_hit: dict[str, Any] = data["to_hit"]
        self.to_kill: dict[str, Any] = data["to_kill"]
        self.terrain: dict[str, Any] = data["terrain"]
        self.units: dict[str, Any] = data["units"]
        self.counters: dict[tuple[str, ...], Any] = {}
        """The Personnel counters made so far from `units`."""

    @cached_property
    def columns(self) -> list[Column]:
        rows = sorted(self.ift["columns"].items(), key=lambda row: float(row[0]))
        return [Column(float(firepower), row["vehicle"], row["results"].split()) for firepower, row in rows]

    @cached_property
    def ground(self) -> dict[str, Ground]:
        hexes = self.terrain["hexes"]
        return {name: Ground(row["tem"], row["rule"], frozenset(row["traits"])) for name, row in hexes.items()}

    def column(self, firepower: float, shift: int = 0) -> Column:
        """The highest column that the firepower reaches, moved `shift` columns to the right."""
        place = bisect_right(self.columns, firepower, key=attrgetter("firepower")) - 1
        return self.columns[min(place + shift, len(self.columns) - 1)] if min(place, place + shift) >= 0 else NO_COLUMN

    def he_firepower(self, millimeters: float) -> float:
        rows = self.ift["columns"].items()
        return max((float(firepower) for firepower, row in rows if row["caliber"] <= millimeters), default=0)
