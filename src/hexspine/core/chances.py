"""Exact distributions, as integer weights over a common total."""

from collections.abc import Iterable
from math import gcd, lcm
from typing import Any

from hexspine.core.dice import Group

Weights = dict[Any, int]


class Chances:
    """The distribution of a result. It never changes, and hashes by identity, so it is a cheap cache key."""

    __slots__ = ("notes", "parts", "steps", "total", "weights")

    def __init__(self, weights: Weights) -> None:
        divisor = gcd(*weights.values())
        self.weights = weights if divisor == 1 else {result: weight // divisor for result, weight in weights.items()}
        self.total = sum(self.weights.values())
        self.notes: dict[str, None] | None = None
        self.steps = 0
        """The work that it took, apart from those of its parts."""
        self.parts: Iterable[Chances] = ()
        """The cached distributions that it was built from."""

    def as_member(self) -> Any:
        """What stands for this in a `Group`: the result itself if that is certain."""
        return next(iter(self.weights)) if len(self.weights) == 1 else self


def mix(members: Iterable[tuple[Any, int]]) -> Weights:
    """One distribution from weighted members, each a plain result or a distribution of its own."""
    members = list(members)
    common = lcm(*[member.total for member, _ in members if type(member) is Chances])
    mixed: Weights = {}
    for member, weight in members:
        if type(member) is Chances:
            scale = weight * (common // member.total)
            for result, part in member.weights.items():
                mixed[result] = mixed.get(result, 0) + scale * part
        else:
            mixed[member] = mixed.get(member, 0) + weight * common
    return mixed


def merge_groups(weights: Weights) -> Weights:
    """Merge results that differ only in their closing `Group`, mixing it member by member.

    This is exact, because whatever later befalls a member depends only on that member and on the open part.
    """
    sample = next(iter(weights))
    if not (isinstance(sample, tuple) and sample and type(sample[-1]) is Group):
        return weights
    alike: dict[tuple[Any, ...], list[tuple[Any, int]]] = {}
    for result, weight in weights.items():
        alike.setdefault(result[:-1], []).append((result[-1], weight))
    if len(alike) == len(weights):
        return weights
    made: dict[frozenset[tuple[Any, int]], Any] = {}
    merged: Weights = {}
    for open_part, groups in alike.items():
        shares = [weight for _, weight in groups]
        members = []
        for versions in zip(*[group for group, _ in groups], strict=True):
            seen: Weights = {}
            for version, weight in zip(versions, shares, strict=True):
                seen[version] = seen.get(version, 0) + weight
            if len(seen) == 1:
                members.append(versions[0])
                continue
            key = frozenset(seen.items())
            if key not in made:
                made[key] = Chances(mix(seen.items())).as_member()
            members.append(made[key])
        merged[tuple.__new__(type(sample), (*open_part, Group(members)))] = sum(shares)
    return merged
