"""Whether one rule set unbalances a scenario, beside another, in a sentence that claims no more than the games show."""

from math import ceil
from typing import Literal, NamedTuple

from hexspine.play.totals import Results

SMALL = 0.05
"""A shift in a side's share that players would hardly notice."""
FEWEST_GAMES = 20
ONE_SIDED = 0.95


class Verdict(NamedTuple):
    answer: Literal["yes", "no", "too few games", "too one-sided"]
    sentence: str


def verdict(results: Results, sides: tuple[str, str], rules: str, against: str) -> Verdict:
    gain = results.gain
    side = int(gain.estimate < 0)
    low, high = (-gain.high, -gain.low) if side else (gain.low, gain.high)
    after, before = (totals.share(side) for totals in results.totals)
    shift = (
        f"The share of games won by {sides[side]} is {after:.0%} under {rules} and {before:.0%} under {against}, "
        f"and the true change is likely between {100 * low:+.1f} and {100 * high:+.1f} points."
    )
    if results.alike == results.games:
        shift += " Every game went alike under both, so what differs may never have come into play."
    is_one_sided = min(after, before) >= ONE_SIDED or max(after, before) <= 1 - ONE_SIDED
    if is_one_sided and results.games >= FEWEST_GAMES:
        hides = (
            f"{sides[side if after > 0.5 else 1 - side]} nearly always wins under both, which hides what {rules} does"
        )
        return Verdict("too one-sided", f"Too one-sided to tell: {hides}. {shift}")
    if max(-low, high) <= SMALL:
        return Verdict("no", f"No, {rules} moves the balance by less than {100 * SMALL:g} points. {shift}")
    if results.games < FEWEST_GAMES or not gain.sign:
        more = f"Try {_games_needed(results):,} games."
        return Verdict("too few games", f"Too few games to tell whether {rules} changes the balance. {shift} {more}")
    helps = f"{rules} helps {sides[side]}"
    if results.lean.sign == gain.sign:
        return Verdict("yes", f"Yes, {helps}, and takes the scenario further from even. {shift}")
    if results.lean.sign:
        return Verdict("no", f"No, {helps}, but that brings the scenario nearer to even. {shift}")
    unsure = "but there are too few games to tell whether that is nearer to even or further from it"
    return Verdict("too few games", f"The balance changes: {helps}, {unsure}. {shift}")


def _games_needed(results: Results) -> int:
    """To narrow the interval to a small shift either way, or else by a good part."""
    gain = results.gain
    times = max(2.0, ((gain.high - gain.low) / 2 / SMALL) ** 2)
    return 100 * ceil(times * results.games / 100)
