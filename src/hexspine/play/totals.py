"""What a batch of games adds up to, and how far its figures can be trusted. All intervals are at 95%."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from hexspine.play.simulating import Outcome

_Z = NormalDist().inv_cdf(0.975)
_SCORE = {0: 1.0, None: 0.5, 1: 0.0}
"""The first side's, by the winner."""


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """0 if the true figure may be on either side of zero."""
        return (self.low > 0) - (self.high < 0)


def wilson(count: int, games: int) -> Interval:
    middle = (count + _Z**2 / 2) / (games + _Z**2)
    half = _Z * sqrt(count * (games - count) / games + _Z**2 / 4) / (games + _Z**2)
    return Interval(count / games, middle - half if count else 0.0, middle + half if count < games else 1.0)


def paired(counts: Mapping[float, int]) -> Interval:
    """The mean of figures from -1 to 1, one for each pair of games.

    As in Bonett and Price's interval, one more pair is counted at each end, so that a few that agree prove little.
    """
    pairs, total = sum(counts.values()), sum(value * count for value, count in counts.items())
    middle, squares = total / (pairs + 2), 2 + sum(value**2 * count for value, count in counts.items())
    half = _Z * sqrt((squares / (pairs + 2) - middle**2) / (pairs + 2))
    return Interval(total / pairs, max(-1.0, middle - half), min(1.0, middle + half))


class Totals:
    """Of the games under one rule set."""

    def __init__(self) -> None:
        self.wins: Counter[int | None] = Counter()
        self.actions = 0
        self.by_unit: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        self.by_weapon: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        """Like `by_unit`, for the side that took the loss."""

    def add(self, outcome: Outcome) -> None:
        self.wins[outcome.winner] += 1
        self.actions += outcome.actions
        for loss in outcome.losses:
            self.by_unit[loss.side][loss.unit] += 1
            self.by_weapon[loss.side][loss.cause] += 1

    def rate(self, winner: int | None) -> Interval:
        return wilson(self.wins[winner], self.wins.total())

    def share(self, side: int) -> float:
        """Of the games, with a draw as half a win."""
        return (self.wins[side] + self.wins[None] / 2) / self.wins.total()


class Results:
    """Of a run, under one rule set or two. The order in which games are added makes no difference."""

    def __init__(self, rule_sets: int) -> None:
        self.totals = [Totals() for _ in range(rule_sets)]
        self.games = self.resumed = 0
        self.seconds = 0.0
        self.alike = 0
        """Seeds that gave the same result, length and losses under both."""
        self._gains: Counter[float] = Counter()
        self._leans: Counter[float] = Counter()

    def add(self, outcomes: Sequence[Outcome]) -> None:
        """One seed's game under each rule set."""
        self.games += 1
        for totals, outcome in zip(self.totals, outcomes, strict=True):
            totals.add(outcome)
        one, other = outcomes[0], outcomes[-1]
        self.alike += one == other
        self._gains[_SCORE[one.winner] - _SCORE[other.winner]] += 1
        self._leans[_SCORE[one.winner] + _SCORE[other.winner] - 1] += 1

    @property
    def gain(self) -> Interval:
        """The first side's share under the first rule set, less that under the second."""
        return paired(self._gains)

    @property
    def lean(self) -> Interval:
        """How far its two shares together lie above even. A gain of the same sign is a step away from even."""
        return paired(self._leans)


def most_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda each: (-each[1], each[0])))
