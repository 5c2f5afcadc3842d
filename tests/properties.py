"""What must hold for every question of every game."""

from collections import defaultdict
from fractions import Fraction
from random import Random

import hexspine
from hexspine.core.odds import sample
from hexspine.referee import put, record_of
from hexspine.rule_sets import rule_set
from tests.helpers import brute_force_facts, odds


def answered(question):
    """The answer, or None if the question is malformed or refused."""
    try:
        answer = hexspine.ask(question).as_dict()
    except hexspine.MalformedError:
        return None
    return None if answer["refusal"] else answer


def trial_of(question):
    name = question["question"]
    record = record_of(name).read({field: value for field, value in question.items() if field != "question"})
    return record.ruling(rule_set(name.partition(".")[0], record.rules).book).trials[0]


def check_is_whole(answer):
    assert answer["headline"] and all(answer["headline"])
    for fact in answer["odds"]:
        chances = odds(answer, fact)
        assert sum(chances.values()) == 1 and min(chances.values()) > 0
        assert fact in answer["outcome"] or len(chances) > 1 or answer["estimate"]
    for number in answer["numbers"].values():
        assert number["steps"] and all(step["rule"] and step["label"] for step in number["steps"])


def check_matches_brute_force(question):
    answer = hexspine.ask(question).as_dict()
    for fact, chances in brute_force_facts(trial_of(question)).items():
        assert odds(answer, fact) == chances, fact


def check_seeded_rolls_converge(question, samples=4000):
    answer, trial = hexspine.ask(question).as_dict(), trial_of(question)
    rolled = sample(trial.rule, trial.args, samples=samples, seed=1).chances
    for fact in trial.facts:
        seen = defaultdict(float)
        for result, count in rolled.weights.items():
            seen[str(fact.read(result if fact.member is None else result[-1][fact.member]))] += count / rolled.total
        exact = odds(answer, fact.name)
        assert set(seen) <= set(exact)
        assert all(abs(seen[value] - chance) < 2.25 / samples**0.5 for value, chance in exact.items()), fact.name


def check_one_more_die_averages_out(question, seed):
    """Roll the matter out, go back to some point in it, and try every face of the next die."""
    random = Random(seed)
    rolled = put(question, random).as_dict()
    assert rolled["next_roll"] is None
    dice = [face for roll in rolled["rolls"] for face in roll["dice"]]
    assert hexspine.ask(question | {"dice": dice}).as_dict() == rolled
    assert set(rolled["outcome"]) == set(rolled["odds"])
    if not dice:
        return
    dice = dice[: random.randrange(len(dice))]
    before = hexspine.ask(question | {"dice": dice}).as_dict()
    sides = before["next_roll"]["faces"][0]
    afters = [hexspine.ask(question | {"dice": [*dice, face]}).as_dict() for face in range(1, sides + 1)]
    if any(answer["estimate"] for answer in (before, *afters)):
        return
    for fact in before["odds"]:
        average = defaultdict(Fraction)
        for after in afters:
            for value, chance in odds(after, fact).items():
                average[value] += chance / sides
        assert average == odds(before, fact), fact
