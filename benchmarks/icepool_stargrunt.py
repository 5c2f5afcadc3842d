"""Stargrunt's casualties in icepool, written apart from the rules engine."""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from icepool import Die, d

SUCCESS = 1000


class Volley(NamedTuple):
    pool: tuple[int, ...]
    range_die: int
    impact: int
    multiplier: int
    armor: int
    men: int


@cache
def _potential_hits(pool: tuple[int, ...], range_die: int) -> Die[int]:
    """A success rides on its face as a thousand, so that plain sums of dice carry both numbers."""
    ways: Counter[int] = Counter()
    for defense in range(1, range_die + 1):
        dice = {
            sides: Die({face + SUCCESS * (face > defense): 1 for face in range(1, sides + 1)}) for sides in set(pool)
        }
        summed = dice[pool[0]]
        for sides in pool[1:]:
            summed += dice[sides]
        for outcome, quantity in summed.items():
            whole, remainder = divmod(outcome % SUCCESS if outcome >= 2 * SUCCESS else 0, range_die)
            ways[whole] += quantity * (range_die - remainder)
            ways[whole + 1] += quantity * remainder
    return Die(ways)


@cache
def _next_hit(down: int, harms: int, tries: int, men: int) -> Die[int]:
    return Die({down: tries * men - harms * (men - down), down + 1: harms * (men - down)})


@cache
def _after(hits: int, harms: int, tries: int, men: int) -> Die[int]:
    """The men who are down after so many potential hits, each of which harms `harms` times in `tries`."""
    if not hits:
        return Die([0])
    before = _after(hits - 1, harms, tries, men)
    return Die([_next_hit(down, harms, tries, men) for down in before], times=before.quantities())


@cache
def _harms(impact: int, multiplier: int, armor: int) -> tuple[int, int]:
    beats = d(impact) * multiplier > d(armor)
    return beats.quantity(True), beats.denominator()


def casualties(volley: Volley) -> dict[str, Fraction]:
    harms, tries = _harms(volley.impact, volley.multiplier, volley.armor)
    hits = _potential_hits(volley.pool, volley.range_die)
    down: Die[int] = Die([_after(count, harms, tries, volley.men) for count in hits], times=hits.quantities())
    return {str(count): Fraction(ways, down.denominator()) for count, ways in down.items() if ways}


def forget() -> None:
    for cached in (_potential_hits, _next_hit, _after, _harms):
        cached.cache_clear()
