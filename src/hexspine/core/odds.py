"""The odds solver: dice that try every face.

It runs a rule again and again, stepping like an odometer through the branches that it met. On a re-run, a branch
already met is read back from the path, with no hashing.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import product
from math import lcm
from random import Random
from typing import Any, NamedTuple

from hexspine.core import pools
from hexspine.core.chains import absorb
from hexspine.core.chances import Chances, Weights, merge_groups, mix
from hexspine.core.dice import Args, Dice, Faces, Roll, hide_all
from hexspine.core.rolled import SeededDice
from hexspine.core.selection import selection_weights

BUDGET = 450_000
"""Steps of work that one rule may take before it is sampled instead. Never seconds: every machine must agree."""
SAMPLES = 5_000
SAMPLING_BUDGET = 200_000
"""Steps after which a costly rule stops at its next hundred samples, and so has a wider margin."""
RUN = 6
"""The steps that one run of a rule counts for, besides one for each use of the dice."""
CACHE_LIMIT = 20_000
"""Cached distributions, beyond which the next question starts afresh."""

Rule = Callable[..., Any]
Cache = dict[tuple[Any, ...], Chances]


class TooLargeError(Exception):
    """The exact odds are out of reach."""


class Solution(NamedTuple):
    chances: Chances
    samples: int = 0
    """0 if it is exact."""


class Solver:
    """Works out the odds of rules, and keeps the distributions of their sub-procedures for later questions."""

    def __init__(self) -> None:
        self._cache: Cache = {}

    def forget(self) -> None:
        self._cache = {}

    def solve(self, rule: Rule, args: tuple[Any, ...], typed: Faces = ()) -> Solution:
        """The distribution of the rule's result, given the dice already typed."""
        if len(self._cache) > CACHE_LIMIT:
            self.forget()
        work = _Work(self._cache)
        try:
            return Solution(work.explore(rule, args, typed)[0] if typed else work.cached(rule, args))
        except TooLargeError:
            return sample(rule, args, typed)


def sample(rule: Rule, args: tuple[Any, ...], typed: Faces = (), samples: int = SAMPLES, seed: int = 0) -> Solution:
    """Run the same rule on seeded dice, and count what happens."""
    dice = SeededDice(Random(seed))
    counts: Counter[Any] = Counter()
    taken = 0
    while taken < samples and (taken % 100 or dice.steps < SAMPLING_BUDGET):
        dice.typed = typed
        counts[rule(dice, *args)] += 1
        taken += 1
    chances = Chances(dict(counts))
    chances.notes = dice.notes
    return Solution(chances, taken)


class _Work:
    """The solving of one question: its cache, and what is left of its budget."""

    __slots__ = ("cache", "charged", "steps_left")

    def __init__(self, cache: Cache) -> None:
        self.cache = cache
        self.steps_left = BUDGET
        self.charged: set[Chances] = set()

    def cached(self, rule: Rule, args: tuple[Any, ...]) -> Chances:
        key = (rule, args)
        chances = self.cache.get(key)
        if chances is None:
            chances = self.cache.setdefault(key, self.explore(rule, args, ())[0])
            self.charged.add(chances)
        elif chances not in self.charged:
            self._charge(chances)
        return chances

    def _charge(self, chances: Chances) -> None:
        """Pay for what an earlier question worked out, so that a warm answer is exact only if a cold one is."""
        self.charged.add(chances)
        self.spend(chances.steps)
        for part in chances.parts:
            if part not in self.charged:
                self._charge(part)

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise TooLargeError

    def explore(self, rule: Rule, args: tuple[Any, ...], typed: Faces) -> tuple[Chances, Faces]:
        """The rule's distribution, and the typed dice that it left unused."""
        walk = _Walk(self, typed)
        weights = rule.weigh(walk, *args) if type(rule) is _Shortcut else walk.every_path(rule, args)
        chances = Chances(weights)
        chances.notes, chances.steps, chances.parts = walk.notes, walk.steps, walk.parts
        return chances, walk.typed


class _Shortcut:
    """Stands in for a rule whose distribution is worked out directly."""

    def __init__(self, weigh: Callable[..., Weights]) -> None:
        self.weigh = weigh

    def __call__(self) -> None:
        raise TypeError("a shortcut is weighed, never run")


class _Walk(Dice):
    """The dice of one rule being solved.

    Typed dice all come before the first real branch, so only the first run ever takes any.
    """

    __slots__ = ("at", "denominator", "forks", "notes", "parts", "path", "steps", "typed", "weight", "work")

    def __init__(self, work: _Work, typed: Faces) -> None:
        self.work = work
        self.typed = typed
        self.path: list[Any] = []
        self.forks: list[tuple[int, Iterator[tuple[Any, int]], int, int]] = []
        self.at = self.steps = 0
        self.weight = self.denominator = 1
        self.notes: dict[str, None] = {}
        self.parts: set[Chances] = set()

    def every_path(self, rule: Rule, args: tuple[Any, ...]) -> Weights:
        path, forks, work = self.path, self.forks, self.work
        leaves: list[tuple[Any, int, int]] = []
        steps = 0
        while steps <= work.steps_left:
            self.at = 0
            leaves.append((rule(self, *args), self.weight, self.denominator))
            steps += RUN + self.at
            while forks:
                depth, options, weight, self.denominator = forks[-1]
                if option := next(options, None):
                    path[depth:] = option[:1]
                    self.weight = weight * option[1]
                    break
                forks.pop()
            else:
                break
        self.spend(steps)
        common = lcm(*{denominator for _, _, denominator in leaves})
        found: Weights = {}
        for result, weight, denominator in leaves:
            found[result] = found.get(result, 0) + weight * (common // denominator)
        merged = merge_groups(found)
        if merged is not found:
            members = [member for result in found for member in result[-1]]
            self.spend(sum([len(member.weights) if type(member) is Chances else 1 for member in members]) // 4)
        return merged

    def spend(self, steps: int) -> None:
        self.steps += steps
        self.work.spend(steps)

    def take(self, roll: Roll) -> tuple[Faces, Faces]:
        """The faces of the roll that were typed, and the dice of it that remain to be rolled."""
        known, self.typed = self.typed[: len(roll.faces)], self.typed[len(roll.faces) :]
        return known, roll.faces[len(known) :]

    def part(self, rule: Rule, args: tuple[Any, ...]) -> Chances:
        """The distribution of a sub-procedure. While typed dice last it is solved from them, not looked up."""
        if self.typed:
            chances, self.typed = self.work.explore(rule, args, self.typed)
        else:
            chances = self.work.cached(rule, args)
            self.parts.add(chances)
        if chances.notes:
            self.notes.update(chances.notes)
        return chances

    def _branch(self, chances: Chances) -> Any:
        options = iter(chances.weights.items())
        result, weight = next(options)
        if chances.total > 1:
            self.denominator *= chances.total
            self.forks.append((len(self.path), options, self.weight, self.denominator))
            self.weight *= weight
        self.path.append(result)
        return result

    def call(self, rule: Any, *args: *Args) -> Any:
        at, path = self.at, self.path
        self.at = at + 1
        return path[at] if at < len(path) else self._branch(self.part(rule, args))

    def roll(self, roll: Roll) -> Any:
        return self.call(_READ, roll, tuple, ())

    def total(self, roll: Roll) -> Any:
        self.at = at = self.at + 1
        if at <= len(self.path):
            return self.path[at - 1]
        known, rest = self.take(roll)
        return self._branch(_sums(rest, sum(known)))

    def at_most(self, roll: Roll, number: int) -> Any:
        self.at = at = self.at + 1
        if at <= len(self.path):
            return self.path[at - 1]
        known, rest = self.take(roll)
        return self._branch(_at_most(rest, number - sum(known)))

    def read(self, roll: Roll, reader: Any, *args: *Args) -> Any:
        self.at = at = self.at + 1
        return self.path[at - 1] if at <= len(self.path) else self._branch(self.part(_READ, (roll, reader, args)))

    def once(self, work: Any, *args: *Args) -> Any:
        self.at = at = self.at + 1
        if at > len(self.path):
            self.path.append(work(*args))
        return self.path[at - 1]

    def replay(self, faces: Faces, rule: Any, *args: *Args) -> Any:
        return self.call(_REPLAY, faces, rule, args)

    def jointly(self, rule: Any, *args: *Args) -> Any:
        return self.call(_openly, rule, args)[0]

    def aside(self, rule: Any, member: Any, *args: *Args) -> Any:
        self.at = at = self.at + 1
        if at > len(self.path):
            uncertain = type(member) is Chances
            chances = self.part(_ASIDE, (rule, member, args)) if uncertain else self.part(rule, (member, *args))
            self.path.append(chances.as_member())
        return self.path[at - 1]

    def look(self, group: Any) -> Any:
        if Chances not in map(type, group):
            return tuple(group)
        uncertain = [member for member in group if type(member) is Chances]
        if len(uncertain) > 1:
            raise TooLargeError
        self.at = at = self.at + 1
        value = self.path[at - 1] if at <= len(self.path) else self._branch(uncertain[0])
        return tuple([value if type(member) is Chances else member for member in group])

    def select(self, label: str, count: int, watched: tuple[bool, ...]) -> Any:
        if count >= len(watched):
            return super().select(label, count, watched)
        return self.call(_SELECT, count, watched)

    def opposed(self, pool: Roll, against: Roll, reader: Any, *args: *Args) -> Any:
        return self.call(_OPPOSED, pool, against, reader, args)

    def scatter(self, count: int, victim: Roll | None, members: int, watched: bool, rule: Any, *args: *Args) -> Any:
        self.at = at = self.at + 1
        if at > len(self.path):
            shape = (members, victim.faces[0] if victim else 0, watched)
            if self.typed:
                chances = self._scatter_typed([self.part(rule, args) for _ in range(count)], *shape)
            else:
                chances = self.part(_SCATTER, (count, self.part(rule, args) if count else None, *shape))
            self.path.append(chances.as_member())
        return self.path[at - 1]

    def _scatter_typed(self, trials: list[Chances], members: int, faces: int, watched: bool) -> Chances:
        points = [0] * members
        if self.typed and faces:
            trials = [trial for trial in trials if trial.as_member()]
            while self.typed and trials and members > 1 and (watched or len(trials) > 1 or any(points)):
                (face,), _ = self.take(Roll("", (faces,)))
                points[(face - 1) % members] += trials.pop(0).as_member()
        kinds = pools.kinds_of(members, faces, watched)
        states = {pools.state_of(points, kinds): 1}
        for place, trial in enumerate(trials):
            states = pools.one_more(states, trial.weights, kinds, place == 0)
        return Chances(pools.unpacked(states, watched))

    def loop(self, rule: Any, state: Any, *args: *Args) -> Any:
        return self.call(_LOOP, rule, state, args)

    def note(self, text: str) -> None:
        self.notes[text] = None


class _OpenDice(Dice):
    """Dice that branch over everything, where those of the walk would leave it unseen."""

    __slots__ = ("walk",)

    def __init__(self, walk: Dice) -> None:
        self.walk = walk

    def roll(self, roll: Roll) -> Faces:
        return self.walk.roll(roll)

    def total(self, roll: Roll) -> int:
        return self.walk.total(roll)

    def read(self, roll: Roll, reader: Any, *args: *Args) -> Any:
        return self.walk.read(roll, reader, *args)

    def call(self, rule: Any, *args: *Args) -> Any:
        return self.walk.jointly(rule, *args)

    def aside(self, rule: Any, member: Any, *args: *Args) -> Any:
        return self.walk.jointly(rule, member, *args)

    def replay(self, faces: Faces, rule: Any, *args: *Args) -> Any:
        return self.walk.replay(faces, _openly, rule, args)[0]

    def select(self, label: str, count: int, watched: tuple[bool, ...]) -> Any:
        picked, _ = self.walk.select(label, count, (True,) * len(watched))
        return tuple(a and b for a, b in zip(picked, watched, strict=True)), hide_all(picked)

    def note(self, text: str) -> None:
        self.walk.note(text)


def _openly(dice: Dice, rule: Rule, args: tuple[Any, ...]) -> tuple[Any, None]:
    """The result is wrapped, so that it is not merged as one that ends in a group would be."""
    return rule(_OpenDice(dice), *args), None


@lru_cache(maxsize=256)
def _sums(dice: Faces, start: int) -> Chances:
    weights = {start: 1}
    for sides in dice:
        rolled: Weights = {}
        for total, weight in weights.items():
            for face in range(total + 1, total + sides + 1):
                rolled[face] = rolled.get(face, 0) + weight
        weights = rolled
    return Chances(weights)


@lru_cache(maxsize=256)
def _at_most(dice: Faces, number: int) -> Chances:
    return Chances(mix((total <= number, weight) for total, weight in _sums(dice, 0).weights.items()))


@_Shortcut
def _READ(walk: _Walk, roll: Roll, reader: Rule, args: tuple[Any, ...]) -> Weights:
    known, rest = walk.take(roll)
    weights: Weights = {}
    for faces in product(*[range(1, sides + 1) for sides in rest]):
        result = reader(known + faces, *args)
        weights[result] = weights.get(result, 0) + 1
    walk.spend(RUN + 3 * sum(weights.values()))
    return weights


@_Shortcut
def _ASIDE(walk: _Walk, rule: Rule, member: Chances, args: tuple[Any, ...]) -> Weights:
    parts = [(walk.part(rule, (value, *args)), weight) for value, weight in member.weights.items()]
    walk.spend(RUN + sum([2 + len(part.weights) // 2 for part, _ in parts]))
    return mix(parts)


@_Shortcut
def _REPLAY(walk: _Walk, faces: Faces, rule: Rule, args: tuple[Any, ...]) -> Weights:
    walk.typed = faces + walk.typed
    return walk.every_path(rule, args)


@_Shortcut
def _SELECT(walk: _Walk, count: int, watched: tuple[bool, ...]) -> Weights:
    walk.spend(2 ** sum(watched) * len(watched) * (1 + watched.count(False)) * 2)
    return selection_weights(count, watched, walk.take(Roll("", (6,) * len(watched)))[0])


@_Shortcut
def _OPPOSED(walk: _Walk, pool: Roll, against: Roll, reader: Rule, args: tuple[Any, ...]) -> Weights:
    weights: Weights = {}
    for successes, total, weight in pools.opposed_weights(
        pools.spans(*walk.take(pool)), pools.spans(*walk.take(against))
    ):
        result = reader(successes, total, *args)
        weights[result] = weights.get(result, 0) + weight
    walk.spend(RUN + 3 * sum(pool.faces))
    return weights


@_Shortcut
def _SCATTER(walk: _Walk, count: int, trial: Chances, members: int, faces: int, watched: bool) -> Weights:
    kinds = pools.kinds_of(members, faces, watched)
    return pools.unpacked(walk.part(_SPREAD, (count, trial, kinds)).weights if count else {0: 1}, watched)


@_Shortcut
def _SPREAD(walk: _Walk, count: int, trial: Chances, kinds: pools.Kinds) -> Weights:
    before = walk.part(_SPREAD, (count - 1, trial, kinds)).weights if count > 1 else {0: 1}
    walk.spend(RUN + 3 * len(before) * len(kinds))
    return pools.one_more(before, trial.weights, kinds, count == 1)


@_Shortcut
def _LOOP(walk: _Walk, rule: Rule, state: Any, args: tuple[Any, ...]) -> Weights:
    first = walk.part(rule, (state, *args))
    while walk.typed:
        state, done = first.as_member()
        if done:
            break
        first = walk.part(rule, (state, *args))
    return absorb(first.weights, lambda state: walk.part(rule, (state, *args)).weights, walk.spend)
