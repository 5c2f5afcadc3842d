"""Terrain as shapes: what a point is in, what a line crosses, and how far a move gets. Each game says what they do."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from shapely import Polygon, get_coordinates

from hexspine.tabletop.points import Point, point

RAYS = 180
SLACK = 0.08
"""What rounding a point to a tenth of an inch may add to a move."""


class Feature:
    def __init__(self, name: str, kind: str, shape: Polygon, height: float = 0) -> None:
        self.name, self.kind, self.shape, self.height = name, kind, shape, height
        rings = [list(ring.coords) for ring in (shape.exterior, *shape.interiors)]
        self.edges = [(a[0], a[1], b[0], b[1]) for ring in rings for a, b in pairwise(ring)]
        inside = shape.representative_point()
        self.middle = point(inside.x, inside.y)

    def spans(self, x: float, y: float, across: float, down: float) -> list[float]:
        """Where the endless line from a point enters and leaves it, in turn, in lengths of the step."""
        found = []
        for x1, y1, x2, y2 in self.edges:
            first, second = across * (y1 - y) - down * (x1 - x), across * (y2 - y) - down * (x2 - x)
            if (first > 0) != (second > 0):
                found.append(((x1 - x) * (y2 - y1) - (y1 - y) * (x2 - x1)) / (second - first))
        found.sort()
        return found

    def holds(self, where: Point) -> bool:
        return sum(span < 0 for span in self.spans(where.x, where.y, 1, 0)) % 2 == 1


class Crossing(NamedTuple):
    """A stretch of a line that lies over a feature, in inches along the ground from the line's start."""

    enters: float
    leaves: float
    feature: Feature


class Ladder(NamedTuple):
    foot: Point
    top: Point


Going = Callable[[Feature], float]
"""What an inch over a feature costs: 1 where it is clear, and infinity where it cannot be entered."""


class Terrain:
    """shapely makes and checks the shapes. Lines are followed here, where one costs a tenth as much."""

    def __init__(self, width: float, depth: float, features: Sequence[Feature], ladders: Sequence[Ladder] = ()) -> None:
        self.width, self.depth, self.features, self.ladders = width, depth, features, ladders
        self._boxes = [(*feature.shape.bounds, feature) for feature in features]

    def holds(self, where: Point) -> bool:
        return 0 <= where.x <= self.width and 0 <= where.y <= self.depth

    def under(self, where: Point) -> list[Feature]:
        x, y, _ = where
        return [each for x1, y1, x2, y2, each in self._boxes if x1 <= x <= x2 and y1 <= y <= y2 and each.holds(where)]

    def crossings(self, start: Point, end: Point) -> list[Crossing]:
        """In order from the start. A line and its reverse cross the same features."""
        is_reversed = end[:2] < start[:2]
        (x, y, _), (right, end_y, _) = (end, start) if is_reversed else (start, end)
        top, bottom = (y, end_y) if y < end_y else (end_y, y)
        length = math.hypot(right - x, end_y - y)
        found = []
        for x1, y1, x2, y2, feature in self._boxes if length else ():
            if x1 <= right and x2 >= x and y1 <= bottom and y2 >= top:
                spans = feature.spans(x, y, right - x, end_y - y)
                for at in range(0, len(spans), 2):
                    enters, leaves = max(spans[at], 0.0), min(spans[at + 1], 1.0)
                    if leaves - enters > 1e-9:
                        enters, leaves = (1 - leaves, 1 - enters) if is_reversed else (enters, leaves)
                        found.append(Crossing(enters * length, leaves * length, feature))
        found.sort(key=lambda crossing: crossing[:2])
        return found

    def _stretches(self, start: Point, end: Point, going: Going) -> list[tuple[float, float]]:
        """Each part of a straight move, as its length and the cost of an inch. Of features that overlap, the worst."""
        length = math.hypot(end.x - start.x, end.y - start.y)
        slow = [(*each[:2], rate) for each in self.crossings(start, end) if (rate := going(each.feature)) != 1]
        if not slow:
            return [(length, 1)]
        cuts = sorted({0, length, *(cut for each in slow for cut in each[:2])})
        return [
            (far - near, max([rate for enters, leaves, rate in slow if enters <= near and far <= leaves], default=1))
            for near, far in pairwise(cuts)
        ]

    def cost(self, start: Point, end: Point, going: Going) -> float:
        """Of a straight move. It is infinite off the table."""
        if not self.holds(end):
            return math.inf
        return sum(inches * rate for inches, rate in self._stretches(start, end, going))

    def can_reach(self, start: Point, end: Point, allowance: float, going: Going) -> bool:
        return self.cost(start, end, going) <= allowance + SLACK

    def _run(self, start: Point, goal: Point, allowance: float, going: Going, margin: float) -> float:
        """The length of a straight move toward the goal, less a margin if the terrain is what ends it."""
        across, down = goal.x - start.x, goal.y - start.y
        length = math.hypot(across, down)
        if not length:
            return 0
        room = [allowance / length, 1.0]
        room += [((self.width if across > 0 else 0) - start.x) / across] if across else []
        room += [((self.depth if down > 0 else 0) - start.y) / down] if down else []
        end = Point(start.x + across * min(room), start.y + down * min(room), start.z)
        gone, left = 0.0, allowance
        for inches, rate in self._stretches(start, end, going):
            if inches * rate > left + 1e-9:
                return gone + left / rate - margin
            gone, left = gone + inches, left - inches * rate
        return gone

    def farthest(self, start: Point, goal: Point, allowance: float, going: Going) -> Point:
        """Where a straight move toward the goal ends. It is always a point that `can_reach` accepts, or the start."""
        gone = self._run(start, goal, allowance, going, 0.2)
        while gone > 0:
            if self.can_reach(start, stop := start.toward(goal, gone), allowance, going):
                return stop
            gone -= 0.3
        return start

    def reach(self, start: Point, allowance: float, going: Going) -> list[list[tuple[float, float]]]:
        """The outline of all that a straight move can reach, for the page to light up."""
        corners = []
        for ray in range(RAYS):
            goal = start.moved(360 * ray / RAYS, 1000)
            part = max(0, self._run(start, goal, allowance, going, SLACK)) / 1000
            corners.append((start.x + (goal.x - start.x) * part, start.y + (goal.y - start.y) * part))
        edge = Polygon(corners).exterior.simplify(0.02)
        return [[(x, y) for x, y in get_coordinates(edge).round(2).tolist()]]
