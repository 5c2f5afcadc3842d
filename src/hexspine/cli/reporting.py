"""A run of games as text and as JSON."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from hexspine.core.table import Scenario
from hexspine.core.words import counted
from hexspine.play.balance import Verdict, verdict
from hexspine.play.simulating import Run
from hexspine.play.totals import Interval, Results, Totals, most_first

MOST_ROWS = 8
WINNERS = (0, 1, None)


class Losses(NamedTuple):
    title: str
    rows: dict[str, list[float]]
    """The mean in a game, under each rule set."""


class Report(NamedTuple):
    scenario: Scenario
    run: Run
    results: Results
    rule_sets: Sequence[str]
    """Their names."""

    @property
    def verdict(self) -> Verdict | None:
        return verdict(self.results, self.scenario.sides, *self.rule_sets) if len(self.rule_sets) == 2 else None

    @property
    def heading(self) -> str:
        games = f"{self.results.games:,} game" + "s" * (self.results.games != 1)
        under = "each rule set" if self.verdict else self.rule_sets[0]
        return f"{self.scenario.title}: {games} under {under}, seed {self.run.batches[0].seed}"

    @property
    def winners(self) -> list[str]:
        players = zip(self.scenario.sides, self.run.batches[0].players, strict=True)
        return [*(f"{side} ({player})" for side, player in players), "Drawn"]

    def losses(self, side: int) -> tuple[Losses, Losses]:
        name, totals = self.scenario.sides[side], self.results.totals
        return (
            Losses(f"{name} losses a game, by unit", self._means([each.by_unit[side] for each in totals])),
            Losses(f"{name} losses a game, by weapon", self._means([each.by_weapon[side] for each in totals])),
        )

    def _means(self, counts: Sequence[Counter[str]]) -> dict[str, list[float]]:
        names = list(most_first(sum(counts, Counter())))
        shown = names if len(names) <= MOST_ROWS else names[: MOST_ROWS - 1]
        groups = {name: [name] for name in shown}
        if rest := names[len(shown) :]:
            groups[counted(len(rest), "other")] = rest
        return {
            label: [sum(each[name] for name in group) / self.results.games for each in counts]
            for label, group in groups.items()
        }

    def lines(self) -> Iterator[str]:
        results = self.results
        rows = [["Wins (95% interval)", *self.rule_sets]]
        for label, winner in zip(self.winners, WINNERS, strict=True):
            rows.append([f"  {label}", *(_rate(each.wins[winner], each.rate(winner)) for each in results.totals)])
        for losses in (*self.losses(0), *self.losses(1)):
            rows += [[""], [losses.title + ": none" * (not losses.rows)]]
            rows += [[f"  {name}", *(f"{mean:.2f}" for mean in means)] for name, means in losses.rows.items()]
        widths = [max(len(row[column]) for row in rows if len(row) > 1) for column in range(len(rows[0]))]
        yield self.heading
        yield f"{sum(each.actions for each in results.totals):,} actions in {results.seconds:.1f} s"
        yield ""
        for label, *cells in rows:
            yield "   ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
        if self.verdict:
            yield ""
            yield f"Does {self.rule_sets[0]} unbalance this scenario, with these players?"
            yield from textwrap.wrap(self.verdict.sentence, 79)

    def as_dict(self) -> dict[str, Any]:
        results, batch = self.results, self.run.batches[0]
        first, *other = map(self._totals, results.totals, self.rule_sets)
        whole = {"games": results.games} | {key: first.pop(key) for key in ("wins", "draws", "actions")}
        whole |= {"seconds": round(results.seconds, 6), "resumed": results.resumed}
        whole |= {"seed": batch.seed, "players": batch.players, **first}
        if self.verdict:
            difference = {"side": self.scenario.sides[0], **_interval(results.gain)}
            whole |= {"against": other[0], "difference": difference}
            whole |= {"unbalances": self.verdict.answer, "verdict": self.verdict.sentence}
        return whole

    def _totals(self, totals: Totals, rules: str) -> dict[str, Any]:
        sides = list(enumerate(self.scenario.sides))
        return {
            "wins": {name: totals.wins[side] for side, name in sides},
            "draws": totals.wins[None],
            "actions": totals.actions,
            "rules": rules,
            "win_rates": {name: _interval(totals.rate(side)) for side, name in sides},
            "losses_by_unit": {name: most_first(totals.by_unit[side]) for side, name in sides},
            "losses_by_weapon": {name: most_first(totals.by_weapon[side]) for side, name in sides},
        }


def _rate(count: int, rate: Interval) -> str:
    return f"{count:,} = {rate.estimate:4.0%} ({100 * rate.low:2.0f} to {100 * rate.high:2.0f})"


def _interval(interval: Interval) -> dict[str, float]:
    return {key: round(value, 6) for key, value in interval._asdict().items()}
