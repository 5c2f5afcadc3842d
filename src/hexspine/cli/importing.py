"""The command that takes a user's files into their data folder."""

from pathlib import Path

from hexspine.cli.terminal import plain
from hexspine.importing import take_in


def import_files(*paths: Path) -> int:
    """Import VASL counter sheets, or your own pieces, house rules and vehicle designs.

    Parameters
    ----------
    paths
        Counter sheets (.csv), files of pieces, house rules or a design (.toml), or folders of them.
    """
    report, saved_in = take_in(paths)
    if saved_in:
        report.append(f"Saved in {saved_in}.")
    print("\n".join(plain(line) for line in report))
    return 0
