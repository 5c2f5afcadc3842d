"""A Necromunda burst in icepool, written apart from the rules engine."""

from fractions import Fraction

from icepool import Die, d3, d6

FATES = ("unharmed", "pinned", "flesh wound", "down", "out")


def fate(
    dice: int, to_hit: int, to_wound: int, save: int, damage: Die[int], wounds: int, out_on: int
) -> dict[str, Fraction]:
    hit = d6 >= max(2, to_hit) if to_hit <= 6 else (d6 == 6) & (d6 >= to_hit - 3)
    one_hit = ((d6 >= to_wound) & (d6 < save)).if_else(damage, 0)
    injury = d6.map(lambda roll: 2 if roll == 1 else 4 if roll >= out_on else 3)

    def after(hits: int) -> Die[int]:
        if not hits:
            return Die([0])
        return (hits @ one_hit).map(lambda total: injury.highest(total - wounds + 1) if total >= wounds else 1)

    result = ((dice @ d3 if dice else Die([1])) @ hit.if_else(1, 0)).map(after)
    return {FATES[worst]: Fraction(ways, result.denominator()) for worst, ways in result.items() if ways}
