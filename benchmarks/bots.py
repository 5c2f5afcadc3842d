"""How well and how fast the bot plays each shipped scenario.

HEXSPINE_GAMES sets the games of each pairing, and HEXSPINE_SCENARIOS names some, with commas between them.
"""

import os
from collections.abc import Iterator
from time import perf_counter
from unittest.mock import patch

from benchmarks.measuring import Row
from hexspine.core.table import Scenario, Table
from hexspine.play import simulating
from hexspine.play.players import Bot, Choice, Player, choice_of
from hexspine.play.saved import Setup
from hexspine.play.scenarios import find_scenario, own_scenarios
from hexspine.play.totals import Interval, Totals

GAMES = int(os.environ.get("HEXSPINE_GAMES", "60"))
SEED = 7919
"""Keep it out of the tuning of bots and scenarios."""


def _play(scenario: Scenario, players: tuple[str, str], times: list[float]) -> Totals:
    """A decision's time includes making the side's view."""

    def timed(player: Player, table: Table) -> Choice:
        start, choice = perf_counter(), choice_of(player, table)
        if isinstance(player, Bot) and choice.choices:
            times.append(1000 * (perf_counter() - start))
        return choice

    batch, totals = simulating.Batch(Setup.of(scenario), players, seed=SEED), Totals()
    with patch.object(simulating, "choice_of", timed):
        for number in range(1, GAMES + 1):
            totals.add(simulating.play_game(scenario, batch, number))
    return totals


def _shown(side: str, rate: Interval) -> str:
    return f"{side} {rate.estimate:.0%} ({100 * rate.low:.0f} to {100 * rate.high:.0f})"


def _rows(name: str, scenario: Scenario) -> Iterator[Row]:
    simulating.make_ready(scenario)
    times: list[float] = []
    seats = [
        _play(scenario, players, times).rate(side)
        for side, players in enumerate([("bot", "random"), ("random", "bot")])
    ]
    both = (seats[0].estimate + seats[1].estimate) / 2
    yield Row(
        f"{name}: bot against random, {GAMES:,} games from each seat",
        f"{both:.0%}: as {', as '.join(map(_shown, scenario.sides, seats))}",
        "90%, and 75% from either seat",
        round(both, 6) >= 0.9 and min(seat.estimate for seat in seats) >= 0.75,
    )
    even = _play(scenario, ("bot", "bot"), times)
    yield Row(
        f"{name}: bot against bot, {GAMES:,} games",
        f"{', '.join(map(_shown, scenario.sides, map(even.rate, (0, 1))))}, {even.wins[None]} drawn",
        "70 to 30 at most",
        max(even.share(0), even.share(1)) <= 0.7,
    )
    mean = sum(times) / len(times)
    yield Row(
        f"{name}: {len(times):,} decisions",
        f"mean {mean:.1f} ms, longest {max(times):.0f} ms",
        "under 20 ms, and 1 s",
        mean < 20 and max(times) < 1000,
    )


def rows() -> Iterator[Row]:
    named = os.environ.get("HEXSPINE_SCENARIOS")
    for name in named.split(",") if named else own_scenarios():
        yield from _rows(name, find_scenario(name))
