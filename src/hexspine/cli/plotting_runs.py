"""A run of games as a picture: the wins with their intervals, and each side's losses."""

import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from hexspine.cli.plotting import COLORS, HATCHES, short
from hexspine.cli.reporting import WINNERS, Report
from hexspine.cli.terminal import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def draw(report: Report) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    figure = Figure(figsize=(10, 9.5), layout="constrained")
    panels = figure.subplot_mosaic([["wins", "wins"], ["00", "01"], ["10", "11"]], height_ratios=(2, 3, 3))
    figure.suptitle(textwrap.fill(plain(report.heading), 100))

    wins, handles = panels["wins"], []
    for number, totals in enumerate(report.results.totals):
        rates = [totals.rate(winner) for winner in WINNERS]
        errors = [[rate.estimate - rate.low for rate in rates], [rate.high - rate.estimate for rate in rates]]
        lengths = [rate.estimate for rate in rates]
        handles.append(_bars(wins, report, number, report.winners, lengths, xerr=errors, capsize=3))
    wins.set(title="Wins, with 95% intervals", xlim=(0, 1))
    wins.axvline(0.5, color="#555555", linestyle=":")
    wins.xaxis.set_major_formatter(PercentFormatter(1))
    if report.verdict:
        wins.legend(handles, [short(name) for name in report.rule_sets], loc="lower right", frameon=False)
        figure.supxlabel(textwrap.fill(plain(report.verdict.sentence), 125), fontsize=10)

    for side in (0, 1):
        for column, losses in enumerate(report.losses(side)):
            panel = panels[f"{side}{column}"]
            panel.set_title(plain(losses.title + ": none" * (not losses.rows)), fontsize=11)
            if not losses.rows:
                panel.set_axis_off()
            for number, means in enumerate(zip(*losses.rows.values(), strict=True)):
                _bars(panel, report, number, list(losses.rows), means)
    return figure


def _bars(
    panel: "Axes", report: Report, number: int, labels: Sequence[str], lengths: Sequence[float], **style: Any
) -> Any:
    """Those of one rule set."""
    height = 0.8 / len(report.rule_sets)
    spots = [row - 0.4 + height * (number + 0.5) for row in range(len(labels))]
    panel.set_yticks(range(len(labels)), [short(label) for label in labels])
    panel.set_ylim(max(3, len(labels)) - 0.4, -0.6)
    panel.grid(axis="x", color="#e4e4e4")
    return panel.barh(spots, lengths, height, color=COLORS[number], hatch=HATCHES[number], edgecolor="white", **style)
