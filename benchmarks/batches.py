"""`hexspine simulate` with two workers against one, and its memory as the games grow."""

import json
import subprocess
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.measuring import Row
from benchmarks.start_up import peak_megabytes

SCENARIO = "lesson"
"""The cheapest."""
GAMES, ROUNDS = 1500, 3
FEW, MANY = 100, 10_000


def _command(games: int, workers: int) -> list[str]:
    return f"-m hexspine simulate {SCENARIO} --players random,random --games {games} --workers {workers} --json".split()


def _rate(workers: int) -> float:
    totals = json.loads(subprocess.check_output([sys.executable, *_command(GAMES, workers)]))
    return totals["games"] / totals["seconds"]


def rows() -> Iterator[Row]:
    one, two = map(median, zip(*((_rate(1), _rate(2)) for _ in range(ROUNDS)), strict=True))
    yield Row(
        f"Two workers against one, {GAMES:,} random games of {SCENARIO}",
        f"{two:.0f} games a second against {one:.0f}: {two / one:.2f} times",
        "1.7 times",
        two >= 1.7 * one,
    )
    if sys.platform != "win32":
        few, many = (peak_megabytes(*_command(games, 1)) for games in (FEW, MANY))
        yield Row(
            f"Peak memory at {MANY:,} games against {FEW:,}",
            f"{many:.0f} MB against {few:.0f} MB: {many / few:.2f} times",
            "1.2 times at most",
            many <= 1.2 * few,
        )
