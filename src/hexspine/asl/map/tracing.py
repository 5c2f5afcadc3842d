"""What lies along a fan of lines from one hex: the patches under their pixels, and the hexes and sides they touch."""

from typing import NamedTuple

import numpy as np

from hexspine.asl.map.model import Point
from hexspine.asl.map.relief import MARGIN, Array, Relief


class Fan(NamedTuple):
    """Hexes are numbered as the relief numbers them. The arrays have an entry for each line."""

    start: int
    start_level: int
    ends: Array
    end_levels: Array

    def only(self, lines: Array | slice) -> "Fan":
        return self._replace(ends=self.ends[lines], end_levels=self.end_levels[lines])


class Met(NamedTuple):
    """An entry for each time that a line meets a patch."""

    line: Array
    patch: Array
    step: Array
    """How many pixels along the line."""


def under_pixels(relief: Relief, fan: Fan, stride: int = 1) -> Met:
    across, down = relief.x[fan.ends] - relief.x[fan.start], relief.y[fan.ends] - relief.y[fan.start]
    counts = (np.abs(across) + np.abs(down)) // stride + 1
    firsts = np.cumsum(counts) - counts
    step = (np.arange(counts.sum(), dtype=np.int32) - firsts.astype(np.int32).repeat(counts)) * stride
    pixels = _pixels(relief, fan.start, across.repeat(counts), down.repeat(counts), step)
    return _runs(relief, pixels, firsts, stride)


def side_by_side(relief: Relief, start: int, end: int, aside: Array) -> Met:
    """One line several times over, each moved sideways by so many pixels."""
    across, down = relief.x[end] - relief.x[start], relief.y[end] - relief.y[start]
    pixels = _pixels(relief, start, across, down, np.arange(abs(across) + abs(down) + 1, dtype=np.int32))
    moves = aside[:, None] * (1 if abs(across) > abs(down) else relief.patches.shape[1])
    return _runs(relief, (pixels + moves).ravel(), np.arange(len(aside)) * len(pixels), 1)


def _pixels(relief: Relief, start: int, across: Array, down: Array, step: Array) -> Array:
    """Every pixel that a line enters counts. One that it touches only at a corner does not.

    One division, exact at such a corner, finds each. So they are the same from either end, and on a turned board.
    """
    wide, column = np.abs(across), relief.patches.shape[1]
    sideways = step.astype(float) * wide / (wide + np.abs(down)) + 0.5
    columns = sideways.astype(np.int32)
    at_corner = columns == sideways
    columns -= at_corner
    origin = (relief.x[start] + MARGIN) * column + relief.y[start] + MARGIN
    found: Array = origin + columns * (np.sign(across) * column) + (step - at_corner - columns) * np.sign(down)
    return found


def _runs(relief: Relief, pixels: Array, firsts: Array, stride: int) -> Met:
    """The first pixel of each stretch that stays in one patch, in order along each line."""
    patch = relief.patches.take(pixels)
    fresh = np.empty(len(patch), bool)
    fresh[1:] = patch[1:] != patch[:-1]
    fresh[firsts] = True
    (kept,) = fresh.nonzero()
    line = firsts.searchsorted(kept, "right") - 1
    return Met(line, patch[kept].astype(np.intp), (kept - firsts[line]) * stride)


def pixel_at(relief: Relief, start: int, end: int, step: int) -> Point:
    (x, y), (far_x, far_y) = relief.grounds[start].center, relief.grounds[end].center
    part = step / max(abs(far_x - x) + abs(far_y - y), 1)
    return round(x + part * (far_x - x)), round(y + part * (far_y - y))


def with_whole_hexes_and_sides(relief: Relief, fan: Fan, drawn: Met) -> Met:
    """Adds what counts by the grid and not by the artwork: inherent terrain, walls and cliffs. A vertex is enough."""
    x, y = 3 * relief.column[fan.start], relief.down[fan.start]
    across, down = 3 * relief.column[fan.ends] - x, relief.down[fan.ends] - y
    steps = np.abs(relief.x[fan.ends] - relief.x[fan.start]) + np.abs(relief.y[fan.ends] - relief.y[fan.start])
    found = [drawn]

    def off_line(at_x: Array, at_y: Array) -> Array:
        """By line and point. Its sign says to which side."""
        area: Array = (at_x - x) * down[:, None] - (at_y - y) * across[:, None]
        return area

    def add(patches: Array, touched: Array, at_x: Array, at_y: Array) -> None:
        line, which = touched.nonzero()
        if len(line):
            wide, tall = across[line], down[line]
            part = ((at_x[which] - x) * wide + 3 * (at_y[which] - y) * tall) / (wide * wide + 3 * tall * tall)
            within = (part > 0) & (part < 1)
            found.append(Met(line[within], patches[which[within]], (part * steps[line])[within].astype(np.intp)))

    if len(relief.whole_hexes):
        reach = np.abs(down) + np.maximum(np.abs(down), np.abs(across))
        at_x, at_y = relief.whole_hex_centers
        add(relief.whole_hexes, np.abs(off_line(at_x, at_y)) <= reach[:, None], at_x, at_y)
    if len(relief.whole_sides):
        (x1, y1), (x2, y2) = relief.whole_side_vertices
        add(relief.whole_sides, off_line(x1, y1) * off_line(x2, y2) <= 0, (x1 + x2) / 2, (y1 + y2) / 2)
    orchard = relief.roadside[drawn.patch]
    if len(strayed := np.flatnonzero(orchard >= 0)):
        found.append(Met(drawn.line[strayed], orchard[strayed], drawn.step[strayed]))
    return Met(*map(np.concatenate, zip(*found, strict=True))) if len(found) > 1 else drawn
