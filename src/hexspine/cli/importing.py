"""The command that takes a user's files into their data folder."""

import os
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from hexspine import files
from hexspine.asl.pieces import store
from hexspine.asl.pieces.adding import add_pieces, copy_of
from hexspine.asl.pieces.blank import is_blank
from hexspine.asl.pieces.piece_file import Description, read_piece_file
from hexspine.cli.terminal import plain
from hexspine.core.errors import MalformedError
from hexspine.core.words import counted
from hexspine.vasl.counters import Unused, read_counters
from hexspine.vasl.sheet import OtherFileError

MAX_FILES = 1000


class _Batch:
    """All that one command has read, and will keep if nothing fails."""

    def __init__(self) -> None:
        self.pieces: list[Description] = []
        self.piece_files: dict[Path, str] = {}
        self.report: list[str] = []


def import_files(*paths: Path) -> int:
    """Import VASL counter sheets, or your own pieces and corrections.

    Parameters
    ----------
    paths
        Counter sheets (.csv), piece files (.toml), or folders of them.
    """
    if not paths:
        raise MalformedError("name a counter sheet, a piece file or a folder to import")
    batch = _Batch()
    for path in dict.fromkeys(paths):
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
            _read_folder(path, batch)
        else:
            _READERS.get(path.suffix.lower(), _read_sheet)(path, batch)
    if not batch.pieces and not batch.piece_files:
        raise MalformedError(f"{paths[0]}: holds no counter sheet of guns or vehicles, and no piece file")
    changed = add_pieces(batch.pieces, batch.piece_files)
    batch.report.append(
        f"Saved in {store.folder()}." if changed else "Nothing changed: all of this was imported before."
    )
    print("\n".join(plain(line) for line in batch.report))
    return 0


def _read_folder(folder: Path, batch: _Batch) -> None:
    for path in _files_in(folder):
        reader = _READERS.get(path.suffix.lower())
        try:
            if reader is None:
                raise OtherFileError(f"{path}: is not a .csv or .toml file")
            reader(path, batch)
        except OtherFileError as error:
            batch.report.append(f"Passed over {error}")


def _files_in(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder, onerror=_refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if not name.startswith((".", "~"))]
        if len(found) > MAX_FILES:
            raise MalformedError(f"{folder}: has more than the limit of {MAX_FILES} files")
    return sorted(path for path in found if path.is_file())


def _refuse(error: OSError) -> None:
    raise MalformedError(f"{error.filename}: {error.strerror}")


def _read_sheet(path: Path, batch: _Batch) -> None:
    counters = read_counters(path)
    if not counters.pieces:
        first = next(_unused_lines(counters.unused), "it has no rows of counters").strip()
        raise MalformedError(f"{path}: has no usable row: {first}")
    batch.pieces += counters.pieces
    kind, nation = counters.pieces[0].kind, counters.pieces[0].nation or ""
    parts = [counted(len(counters.pieces), f"{nation.title()} {kind}")]
    if blanks := sum(map(is_blank, counters.pieces)):
        parts[0] += f" ({counted(blanks, 'blank counter')} among them)"
    if counters.repeats:
        parts.append(counted(len(counters.repeats), "repeated row"))
    if counters.unused:
        parts.append(f"{counted(len(counters.unused), 'row')} not used")
    repeats = [f"  row {one.row} ({one.name}): the same piece as row {one.first_row}" for one in counters.repeats]
    batch.report += [f"{path}: {', '.join(parts)}", *repeats, *_unused_lines(counters.unused)]


def _unused_lines(unused: list[Unused]) -> Iterator[str]:
    for cause, group in groupby(unused, key=lambda one: one.cause):
        rows = ", ".join(f"row {one.row} ({one.name})" if one.name else f"row {one.row}" for one in group)
        yield f"  {rows}: {cause}"


def _read_piece_file(path: Path, batch: _Batch) -> None:
    text = files.read_text(path)
    if not {key.lower() for key in files.parse_toml(text, str(path))} & {"format", "gun", "vehicle"}:
        raise OtherFileError(f"{path}: is not a piece file: it has no 'format = 1', [[gun]] or [[vehicle]]")
    count = len(read_piece_file(text, str(path)))
    batch.piece_files[path] = text
    batch.report.append(f"{path}: {counted(count, 'piece or correction', 'pieces or corrections')}")
    copy = copy_of(path)
    if copy.is_file() and copy.read_bytes() != text.encode():
        batch.report.append(f"  It takes the place of the earlier {copy.name}.")


_READERS: dict[str, Callable[[Path, _Batch], None]] = {
    ".csv": _read_sheet,
    ".tsv": _read_sheet,
    ".toml": _read_piece_file,
}
