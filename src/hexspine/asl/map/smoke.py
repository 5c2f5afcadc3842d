"""Smoke along a line, and how hindrances add up (A6.7, A24). It needs no pixels."""

from collections.abc import Iterable

from hexspine.asl.map.hexes import Hex
from hexspine.asl.map.lines import Hindrance, Spot
from hexspine.asl.map.model import Map

HEIGHT = 2
THICKEST = 3


def smoke_along(board: Map, start: Spot, end: Spot, smoke: Iterable[tuple[Hex, int]]) -> list[Hindrance]:
    amounts: dict[Hex, int] = {}
    for place, amount in smoke:
        if amount and touches(start.hex, end.hex, place) and _is_in_the_way(board, start, end, place):
            amounts[place] = min(amounts.get(place, 0) + amount, THICKEST)
    found = [Hindrance(place, "smoke", amount, "A24.2") for place, amount in amounts.items()]
    if start.hex in amounts and start.floor < HEIGHT:
        found.append(Hindrance(start.hex, "looking out of smoke", 1, "A24.8"))
    return found


def counted_once(start: Hex, end: Hex, hindrances: Iterable[Hindrance]) -> tuple[Hindrance, ...]:
    """In order from the start. Of two hexes at one range, only the worse counts (A6.7)."""
    ranks: dict[int, dict[Hex, list[Hindrance]]] = {}
    for each in hindrances:
        ranks.setdefault(start.range_to(each.hex) - end.range_to(each.hex), {}).setdefault(each.hex, []).append(each)
    worst = (max(ranks[rank].values(), key=lambda all_: sum(each.amount for each in all_)) for rank in sorted(ranks))
    return tuple(each for in_hex in worst for each in in_hex)


def touches(start: Hex, end: Hex, place: Hex) -> bool:
    """Smoke fills its hex, sides and vertices included (B.6)."""
    if place in (start, end):
        return True
    across, down = 3 * (end.column - start.column), end.down - start.down
    x, y = 3 * (place.column - start.column), place.down - start.down
    reach = abs(down) + max(abs(down), abs(across))
    return abs(x * down - y * across) <= reach and 0 < x * across + 3 * y * down < across * across + 3 * down * down


def _is_in_the_way(board: Map, start: Spot, end: Spot, place: Hex) -> bool:
    """A line may pass over it, as over an obstacle. One that dips from its top goes through (A24.4)."""
    (low, lower), (high, higher) = sorted((board.hexes[spot.hex].level + spot.floor, spot.hex) for spot in (start, end))
    top = board.hexes[place].level + HEIGHT
    if floors := [spot.floor for spot in (start, end) if spot.hex == place]:
        return min(floors) < HEIGHT or (min(floors) == HEIGHT and low < top)
    blind = max(1, top - low + higher.range_to(place) // 5 - (high - top - 1))
    return low < top and (high <= top or lower.range_to(place) <= blind)
