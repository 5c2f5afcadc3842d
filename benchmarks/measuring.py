"""Timing, and the table that the figures go into."""

import gc
from collections.abc import Callable, Mapping
from fractions import Fraction
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import hexspine
from hexspine.rule_sets import GAMES, rule_set


class Row(NamedTuple):
    what: str
    figure: str
    target: str
    met: bool


def cold(question: Mapping[str, Any]) -> dict[str, Any]:
    """A whole answer, with no odds kept from earlier questions."""
    forget_odds()
    return hexspine.ask(question).as_dict()


def forget_odds() -> None:
    for game in GAMES:
        rule_set(game).solver.forget()


def milliseconds(*jobs: Callable[[], object], rounds: int = 7) -> list[float]:
    """The median time of each job. They take turns, so that a busy machine slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, taken in zip(jobs, times, strict=True):
            gc.collect()
            start = perf_counter()
            job()
            taken.append(1000 * (perf_counter() - start))
    return [median(taken[1:]) for taken in times]


def within(what: str, question: Mapping[str, Any], limit: float, exact: bool = True) -> Row:
    (time,) = milliseconds(lambda: cold(question), rounds=5)
    answer = cold(question)
    is_exact = answer["estimate"] is None
    met = time < limit and not answer["refusal"] and (is_exact or not exact)
    return Row(
        what, f"{time:.1f} ms, {'exact' if is_exact else 'sampled'}", f"under {limit:g} ms{', exact' * exact}", met
    )


def beside(what: str, ours: Callable[[], object], peers: Callable[[], object], times: float, rounds: int = 21) -> Row:
    """Both jobs must give the same fractions."""
    same = ours() == peers()
    our_time, peer_time = milliseconds(ours, peers, rounds=rounds)
    figure = f"{our_time:.1f} ms against {peer_time:.1f} ms: {peer_time / our_time:.1f} times"
    figure += ", same fractions" if same else ", DIFFERENT fractions"
    return Row(what, figure, f"{times:g} times" if times else "none", same and peer_time >= times * our_time)


def fractions(answer: Mapping[str, Any], fact: str) -> dict[str, Fraction]:
    return {value: Fraction(chance) for value, chance in answer["odds"][fact].items()}
