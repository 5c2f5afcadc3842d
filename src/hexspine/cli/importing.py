"""The command that takes a user's files into their data folder."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from hexspine.cli.asking import MALFORMED
from hexspine.cli.terminal import console, plain
from hexspine.importing import REFUSED, take_in


def import_files(*paths: Path) -> int:
    """Import VASL boards and counter sheets, or your own maps, pieces, house rules and vehicle designs.

    Parameters
    ----------
    paths
        Boards (bd03), counter sheets (.csv), files of a map, pieces, house rules or a design (.toml), or folders.
    """
    report, saved_in = take_in(paths, track=_with_progress)
    if saved_in:
        report.append(f"Saved in {saved_in}.")
    print("\n".join(plain(line) for line in report))
    return MALFORMED if any(line.startswith(REFUSED) for line in report) else 0


def _with_progress(boards: Sequence[Path]) -> Iterable[Path]:
    if not (boards and sys.stderr.isatty()):
        return boards
    from rich.progress import track

    return track(boards, description="Reading boards", console=console(errors=True), transient=True)
