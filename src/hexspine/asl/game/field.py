"""A map as a game uses it: by the names of its hexes, with all that is worked out kept."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from hexspine.asl.map.lines import Conditions, Spot
from hexspine.asl.map.model import Map
from hexspine.asl.map.sight import seen_from
from hexspine.asl.map.smoke import touches

T = TypeVar("T")


class _Kept(dict[str, T]):
    def __init__(self, work: Callable[[str], T]) -> None:
        self._work = work

    def __missing__(self, place: str) -> T:
        return self.setdefault(place, self._work(place))


class Field:
    def __init__(self, board: Map, season: Conditions) -> None:
        self.map, self.season = board, season
        self.ground = {ground.name: ground for ground in board.hexes.values()}
        self.hexes = {ground.name: place for place, ground in board.hexes.items()}
        self.neighbors: Mapping[str, tuple[str, ...]] = {
            name: tuple(board.hexes[near].name if near else "" for near in board.neighbors[place])
            for name, place in self.hexes.items()
        }
        """Clockwise from the top, and empty off the map."""
        self.ranges: Mapping[str, Mapping[str, int]] = _Kept(self._ranges)
        self.sees: Mapping[str, Mapping[str, int]] = _Kept(self._sees)
        """The hexes in LOS of each, its own too, with the hindrance of the terrain alone."""
        self.between: Mapping[str, Mapping[str, Mapping[str, int]]] = _Kept(
            lambda start: _Kept(partial(self._between, start))
        )
        """By the ends of a line: the hexes in which a vehicle would hinder it, each with its range (D9.4)."""

    def _between(self, start: str, end: str) -> Mapping[str, int]:
        level, near, far, hexes = self.ground[start].level, self.ranges[start], self.ranges[end], self.hexes
        if self.ground[end].level != level:
            return {}
        return {
            place: near[place]
            for place in self.sees[start]
            if near[place] + far[place] == near[end]
            and place not in (start, end)
            and self.ground[place].level == level
            and place in self.sees[end]
            and touches(hexes[start], hexes[end], hexes[place])
        }

    def _ranges(self, place: str) -> Mapping[str, int]:
        start = self.hexes[place]
        return {name: start.range_to(end) for name, end in self.hexes.items()}

    def _sees(self, place: str) -> Mapping[str, int]:
        seen = seen_from(self.map, Spot(self.hexes[place]), self.season)
        return {place: 0} | {self.map.hexes[end].name: hindrance for end, hindrance in seen.items()}
