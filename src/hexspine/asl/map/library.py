"""Every map by name: imported boards, maps written as text, and layouts of either."""

import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hexspine import files
from hexspine.asl.map import store
from hexspine.asl.map.joining import butted, turned
from hexspine.asl.map.model import Map
from hexspine.asl.map.text import own_maps, read_map
from hexspine.core.words import quoted

MAX_BOARDS = 8
_NAMES_SHOWN = 40
_LONGEST_NAME = 100


class _Source(NamedTuple):
    path: Path
    stamp: tuple[int, int, int]
    """It changes when the file is imported again."""


def map_names() -> list[str]:
    """Imported boards in the order of their numbers, then the user's maps, then ours."""
    boards = sorted((path.stem for path in store.boards_folder().glob("*.json")), key=_by_number)
    return list(
        dict.fromkeys([*boards, *sorted(path.stem for path in store.maps_folder().glob("*.toml")), *own_maps()])
    )


def _by_number(name: str) -> tuple[bool, int, str]:
    digits = re.sub(r"\D.*", "", name)
    return not digits, int(digits or 0), name


def find_map(text: str) -> Map:
    """A map by its name, or a layout such as `2 + 4 turned / 3 + 5`: `+` is beside and `/` is beneath."""
    rows = [row.split("+") for row in text.split("/")]
    if (count := sum(map(len, rows))) > MAX_BOARDS:
        raise ValueError(f"{count} boards are more than the limit of {MAX_BOARDS} in one map")
    return _laid_out(tuple(tuple(_part(words) for words in row) for row in rows))


def _part(words: str) -> tuple[_Source, bool]:
    name = " ".join(words.lower().split())
    is_turned = name.endswith(" turned")
    name = name.removesuffix(" turned")
    if not name:
        raise ValueError(
            "a board's name is missing. Write one, such as 3, or a layout, such as '2 + 4 turned / 3 + 5'."
        )
    path = file_of(name)
    if path is None:
        names = map_names()
        shown = ", ".join(names[:_NAMES_SHOWN]) + (", …" if len(names) > _NAMES_SHOWN else "")
        raise ValueError(
            f"{quoted(words.strip())} is not a board that has been imported, or a map. Choose from: {shown}. "
            "Import VASL boards to add to them, and join boards as in '2 + 4 turned / 3 + 5'."
        )
    found = path.stat()
    return (_Source(path, (found.st_ino, found.st_mtime_ns, found.st_size)), is_turned)


def file_of(name: str) -> Path | None:
    """Where the board or map of that name is kept."""
    if len(name) > _LONGEST_NAME:
        return None
    board = re.fullmatch("(?:bd ?|board ?)?0*([a-z0-9]+)", name.lower())
    if board and (path := store.board_file(board[1])).is_file():
        return path
    path = files.file_named(store.maps_folder(), name)
    if path.is_file():
        return path
    return next((own for key, own in own_maps().items() if files.file_named(path.parent, key) == path), None)


@lru_cache(maxsize=MAX_BOARDS)
def _opened(source: _Source) -> Map:
    if source.path.suffix == ".json":
        return store.load_board(source.path)
    return read_map(files.read_toml(source.path), str(source.path))


@lru_cache(maxsize=4)
def _laid_out(rows: tuple[tuple[tuple[_Source, bool], ...], ...]) -> Map:
    boards = [[turned(_opened(source)) if is_turned else _opened(source) for source, is_turned in row] for row in rows]
    return boards[0][0] if sum(map(len, boards)) == 1 else butted(boards)
