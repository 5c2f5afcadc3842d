"""From a board's pixels to its hexes. A board stores nothing by hex but stairways, so areas are sampled."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from hexspine.asl.map.hexes import Hex
from hexspine.asl.map.model import Feature, Ground, Map, Pixels
from hexspine.core.errors import MalformedError
from hexspine.vasl.board_archive import Terrain
from hexspine.vasl.board_grid import Grid

_BUILT = ("building", "factory", "marketplace")
_CORNERS = np.array([(-1 / 3, -0.5), (1 / 3, -0.5), (2 / 3, 0), (1 / 3, 0.5), (-1 / 3, 0.5), (-2 / 3, 0)])
"""In columns and rows from the center. Side n runs from corner n to the next."""

_TRACE = 0.01
"""Less of a hex than this is a flaw in the data, or the fringe of what is drawn next door."""
_BUILDING = 0.03
_SCATTERED = 0.04
"""Of a hex or its middle, for what is drawn as separate marks: orchards, crags, shellholes."""
_FIELD = 0.2
"""Of a hex or its middle, for what is drawn as an area. Grain is a speckle, with open ground between."""
_WALLED = 0.35
_ROAD = 0.2
"""Of the length of a side."""
_CORNER = 0.15
"""At each end of a side, where what is drawn may belong to the next."""


def survey(name: str, grid: Grid, terrain: Terrain, features: Mapping[int, Feature], marked: Mapping[str, str]) -> Map:
    """`marked` names the terrain that a hex has and its pixels do not show."""
    pairs = np.frombuffer(terrain.pixels, np.uint8).reshape(*grid.size, 2)
    pixels = Pixels(pairs[..., 0].astype(np.int8), pairs[..., 1].copy(), grid.owners())
    places = grid.places()
    for code in np.flatnonzero(np.bincount(pixels.code.ravel())).tolist():
        if code not in features:
            where = grid.name(places[pixels.owner[pixels.code == code][0]])
            raise MalformedError(
                f"terrain code {code}, in hex {where}, is not known. Import the SharedBoardMetadata.xml of your VASL "
                "module (under boardData in the .vmod archive) with this board."
            )
    hexes = {}
    for index, place in enumerate(places):
        sample = _Sample(grid, pixels, features, place, index)
        hexes[place] = sample.ground(bool(terrain.stairways[index]), marked.get(grid.name(place), ""))
    aliases = {name + ground.name: place for place, ground in hexes.items()}
    return Map(name, hexes, grid.size, grid.spacing, lambda: pixels, features, aliases)


class _Sample:
    """What is drawn in one hex: in all of it, in its middle and along its sides."""

    def __init__(self, grid: Grid, pixels: Pixels, features: Mapping[int, Feature], place: Hex, index: int) -> None:
        self.grid, self.pixels, self.features, self.place = grid, pixels, features, place
        (x, y), (dx, dy) = grid.center(place), grid.spacing
        xs = slice(max(0, x - int(dx)), min(grid.size[0], x + int(dx)))
        ys = slice(max(0, y - int(dy)), min(grid.size[1], y + int(dy)))
        inside = pixels.owner[xs, ys] == index
        away = np.hypot(np.arange(xs.start, xs.stop)[:, None] - x, np.arange(ys.start, ys.stop) - y)[inside] / dy
        self.codes, self.levels = pixels.code[xs, ys][inside], pixels.elevation[xs, ys][inside]
        self._near_cliff = any(features[code].terrain == "cliff" for code in np.unique(pixels.code[xs, ys]).tolist())
        self.near_dot = away <= 0.08
        self.whole = self._shares(self.codes)
        self.middle = self._shares(self.codes[away <= 0.3])

    def _shares(self, codes: NDArray[np.uint8]) -> dict[Feature, float]:
        """Commonest first."""
        counts = np.bincount(codes)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        return {self.features[code]: counts[code] / len(codes) for code in order.tolist()}

    def ground(self, stairway: bool, marked: str) -> Ground:
        main = self._main()
        depression = _first(self.middle, ["depression"], _SCATTERED)
        bridge = _first(self.middle, ["bridge"], _TRACE)
        sides = [_first(self._along(side), ["hexside"], _WALLED) or self._marked_cliff(side) for side in range(6)]
        if bridge and not depression:
            depression = _first(self.whole, ["depression"], _TRACE)
        if bridge:
            main = bridge
        elif depression and (not main or main.terrain == "open"):
            main = depression
        lacking = [one.name for one in (main, depression, *sides) if one and not one.terrain]
        lacking += [one.name for one, share in self.whole.items() if _is_lacking(one) and share >= _SCATTERED]
        return Ground(
            name=self.grid.name(self.place),
            center=self.grid.center(self.place),
            terrain=_nearest(main) if main else "open",
            level=self._level(bridge or depression),
            floors=int(main.height) if main and main.kind in ("building", "marketplace") and main.height % 1 else 0,
            stairway=stairway,
            sides=tuple(_nearest_side(one) if one else "" for one in sides),
            roads=tuple(map(self._has_road, range(6))),
            depression=_nearest(depression) if depression else "",
            bridge=bool(bridge),
            uncovered=", ".join(dict.fromkeys(filter(None, [*lacking, marked]))),
            wooded=bool(main and main.kind in _BUILT and _first(self.whole, ["woods"], _FIELD)),
        )

    def _marked_cliff(self, side: int) -> Feature | None:
        """Boards mark a depression's cliff with no more than a dot at the middle of the side."""
        if not self._near_cliff:
            return None
        return next((one for one in self._along(side, 0.4) if one.terrain == "cliff"), None)

    def _main(self) -> Feature | None:
        if building := _first(self.whole, _BUILT, _BUILDING):
            return next((one for one in self.whole if one.kind in _BUILT and "wall" not in one.name), building)
        for one, share in self.middle.items():
            if one.inherent and share >= _SCATTERED:
                return one
        for one, share in (*self.middle.items(), *self.whole.items()):
            if one.kind in ("woods", "other", "water") and share >= _FIELD:
                return one
        for one, share in self.whole.items():
            if one.kind in ("open", "entrenchment") and one.terrain != "open" and share >= _SCATTERED:
                return one
        return None

    def _level(self, stood_on: Feature | None) -> int:
        """A hex is at the level of its center dot (B10.1), but a unit is on its bridge or down in its gully."""
        chosen = self.near_dot
        if stood_on:
            chosen = np.isin(self.codes, [code for code, one in self.features.items() if one == stood_on])
        return int(Counter(self.levels[chosen].tolist()).most_common(1)[0][0])

    def _has_road(self, side: int) -> bool:
        """A road leaves a board's end along the side between two half-hexes, and leads into both by their corners."""
        columns = {self.place.column, self.place.neighbor(side).column}
        at_end = bool(columns & {0, self.grid.columns - 1})
        shares = self._along(side, 0 if at_end else _CORNER)
        roads = [share for one, share in shares.items() if one.kind in ("road", "bridge") or one.name == "sunken road"]
        return sum(roads) >= (_TRACE if at_end else _ROAD)

    def _along(self, side: int, margin: float = _CORNER) -> dict[Feature, float]:
        """How much of a side's length each feature lies on or just beside. Both of its hexes find the same."""
        place = self.place
        if side >= 3:
            place, side = place.neighbor(side), side - 3
        start, end = _CORNERS[side], _CORNERS[side + 1]
        steps = start + (end - start) * np.linspace(margin, 1 - margin, 20)[:, None]
        points = steps[:, None] + (start + end) / 2 * np.linspace(-0.1, 0.1, 7)[:, None]
        points = np.floor(points * self.grid.spacing + self.grid.middle(place)).astype(int)
        on_board = ((points[:, 3] >= 0) & (points[:, 3] <= self.grid.size)).all(axis=1)
        if on_board.sum() < 5:
            return {}
        points = points[on_board].clip(0, np.array(self.grid.size) - 1)
        rows = self.pixels.code[points[..., 0], points[..., 1]].tolist()
        met = Counter(code for row in rows for code in set(row))
        return {self.features[code]: count / len(rows) for code, count in met.most_common()}


def _first(shares: Mapping[Feature, float], kinds: Iterable[str], least: float) -> Feature | None:
    """The commonest feature of these kinds, if together they come to enough."""
    found = [one for one in shares if one.kind in kinds]
    return found[0] if found and sum(shares[one] for one in found) >= least else None


def _is_lacking(feature: Feature) -> bool:
    return not feature.terrain and feature.kind not in ("hexside", *_BUILT)


def _nearest(feature: Feature) -> str:
    """The terrain that we cover which is most like this."""
    if feature.terrain:
        return feature.terrain
    if feature.name == "lumberyard":
        return "wooden building"
    if feature.kind in _BUILT:
        return "wooden building" if "wooden" in feature.name or "hut" in feature.name else "stone building"
    if feature.kind in ("water", "depression"):
        return "water" if feature.kind == "water" else "gully"
    return {"blocks": "woods" if feature.height >= 1 else "open", "hinders": "brush", "screens": "orchard", "": "open"}[
        feature.effect
    ]


def _nearest_side(feature: Feature) -> str:
    return feature.terrain or ("hedge" if "hedge" in feature.name else "wall")
