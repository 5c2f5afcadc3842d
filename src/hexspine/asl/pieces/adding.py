"""Adding to the user's pieces. Everything is checked before anything is written."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from hexspine import files
from hexspine.asl.pieces import store
from hexspine.asl.pieces.catalog import Catalog
from hexspine.asl.pieces.piece_file import Description, read_piece_file
from hexspine.asl.pieces.starter import starter_set
from hexspine.core.errors import MalformedError
from hexspine.core.words import fold, listed


def add_pieces(imported: Sequence[Description], own_files: Mapping[Path, str]) -> bool:
    """Keep the pieces read from sheets, and copies of the user's files, given with their text.

    A piece takes the place of an imported one of the same nation and name, and none is ever removed. A file takes the
    place of one of the same name. Returns whether anything changed.
    """
    place = store.folder()
    before = store.read_imported(place)
    pieces = {_identity(piece): piece for piece in before}
    for piece in imported:
        old = pieces.get(_identity(piece))
        if old is None or (old.name, old.fields) != (piece.name, piece.fields):
            pieces[_identity(piece)] = piece
    kept = list(pieces.values())
    writes = {} if kept == before else {place / store.IMPORTED: store.imported_text(kept)}

    if own_files:
        _check_own(place, kept, own_files)
    for path, text in own_files.items():
        copy = copy_of(path)
        if not copy.exists() or copy.read_bytes() != text.encode():
            writes[copy] = text
    for path, text in writes.items():
        files.write_text(path, text)
    return bool(writes)


def _identity(piece: Description) -> tuple[str, str | None, str]:
    return piece.kind, piece.nation, fold(piece.name)


def copy_of(path: Path) -> Path:
    """Where a user's file is kept once it is imported."""
    return store.folder() / _stored_name(path)


def _stored_name(path: Path) -> str:
    return f"{path.stem.lstrip('.~') or 'pieces'}.toml"


def _check_own(place: Path, imported: Sequence[Description], own_files: Mapping[Path, str]) -> None:
    new: dict[str, list[Description]] = {}
    for path, text in own_files.items():
        if _stored_name(path) in new:
            raise MalformedError(f"{path}: has the same name as another of the files. Rename one.")
        new[_stored_name(path)] = read_piece_file(text, str(path))
    own = store.read_own(place, leaving_out=new) | new
    if len(own) > store.MAX_OWN_FILES:
        raise MalformedError(f"{place}: would have more than the limit of {store.MAX_OWN_FILES} piece files")
    catalog = Catalog([*starter_set(), *imported], [piece for name in sorted(own) for piece in own[name]])
    for description in (piece for file in new.values() for piece in file):
        targets = catalog.targets_of(description)
        if len(targets) > 1 and not targets[0].is_starter:
            raise description.fault(f"could be {listed([repr(entry.name) for entry in targets], 'or')}")
        if not targets[0].is_blank:
            targets[0].piece()
