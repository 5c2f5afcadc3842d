"""Where a loop ends: an absorbing Markov chain, solved exactly by removing one state at a time."""

from collections.abc import Callable
from math import gcd
from typing import Any

from hexspine.core.chances import Weights


def absorb(first: Weights, step: Callable[[Any], Weights], spend: Callable[[int], None]) -> Weights:
    """The weights of the last state, from those after the first step. Each step gives weights of `(state, done)`."""
    places: dict[tuple[Any, bool], int] = {}
    rows: dict[int, dict[int, int]] = {}
    sources: dict[int, set[int]] = {}
    order: list[int] = []

    # Depth first, so that `order` reversed meets each state before those it leads to, and few rows ever grow.
    pending = [(-1, iter(first.items()))]
    rows[-1] = {}
    while pending:
        here, branches = pending[-1]
        for branch, weight in branches:
            unused = len(places)
            there = places.setdefault(branch, unused)
            rows[here][there] = weight
            if not branch[1]:
                sources.setdefault(there, set()).add(here)
                if there == unused:
                    rows[there] = {}
                    pending.append((there, iter(step(branch[0]).items())))
                    break
        else:
            order.append(pending.pop()[0])

    for here in reversed(order[:-1]):
        row = rows.pop(here)
        row.pop(here, None)  # A row is read against its own sum, so dropping the way back sums every repetition.
        total = sum(row.values())
        for source in sources[here]:
            if source in rows:
                rows[source] = _bypass(rows[source], here, row, total)
                spend(len(rows[source]) * (1 + total.bit_length() // 256) // 2)
                for there in row:
                    if there in sources:
                        sources[there].add(source)
    return {state: rows[-1][place] for (state, done), place in places.items() if done}


def _bypass(before: dict[int, int], removed: int, onward: dict[int, int], total: int) -> dict[int, int]:
    share = before.pop(removed)
    divisor = gcd(share, total)
    share, scale = share // divisor, total // divisor
    row = before if scale == 1 else {place: weight * scale for place, weight in before.items()}
    for place, weight in onward.items():
        row[place] = row.get(place, 0) + share * weight
    divisor = gcd(*row.values())
    return row if divisor == 1 else {place: weight // divisor for place, weight in row.items()}
