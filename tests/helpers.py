"""What many tests share."""

from collections import defaultdict
from fractions import Fraction

import hexspine
from hexspine.core.dice import Dice


def ask(question, **fields):
    return hexspine.ask({"question": question, **fields}).as_dict()


def odds(answer, fact):
    return {value: Fraction(chance) for value, chance in answer["odds"][fact].items()}


def totals(answer):
    return {name: number["total"] for name, number in answer["numbers"].items()}


def remarks(answer):
    return " ".join([*answer["assumed"], *answer["notes"]])


def story(answer):
    return " ".join(line for roll in answer["rolls"] for line in roll["says"])


class _NeedsMoreError(Exception):
    pass


class _Script(Dice):
    """Plain rolled dice with none of the solver's shortcuts. They ask for a die, or a total, when they lack one."""

    def __init__(self, script):
        self.script = iter(script)
        self.earlier = ()

    def _next(self, dice):
        value = next(self.script, None)
        if value is None:
            raise _NeedsMoreError(dice)
        return value

    def roll(self, roll):
        earlier, self.earlier = self.earlier, ()
        return earlier or tuple(self._next((sides,)) for sides in roll.faces)

    def replay(self, faces, rule, *args):
        self.earlier = faces
        return rule(self, *args)

    def total(self, roll):
        return sum(self.roll(roll)) if self.earlier else self._next(roll.faces)


def _ways(dice):
    ways = {0: Fraction(1)}
    for sides in dice:
        rolled = defaultdict(Fraction)
        for total, chance in ways.items():
            for face in range(1, sides + 1):
                rolled[total + face] += chance / sides
        ways = rolled
    return ways


def brute_force(rule, *args):
    """The distribution of a rule's result, by running it on every possible sequence of rolls."""
    found = defaultdict(Fraction)
    pending = [((), Fraction(1))]
    while pending:
        script, chance = pending.pop()
        try:
            found[rule(_Script(script), *args)] += chance
        except _NeedsMoreError as needed:
            pending += [((*script, value), chance * share) for value, share in _ways(needed.args[0]).items()]
    return dict(found)


def brute_force_facts(trial):
    results = brute_force(trial.rule, *trial.args)
    facts = {fact.name: defaultdict(Fraction) for fact in trial.facts}
    for result, chance in results.items():
        for fact in trial.facts:
            facts[fact.name][str(fact.read(result if fact.member is None else result[-1][fact.member]))] += chance
    return {name: dict(chances) for name, chances in facts.items()}
