"""Files: the user's data folder, and reading and writing with plain errors and stated limits."""

import json
import os
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any, BinaryIO

from hexspine.core.errors import MalformedError
from hexspine.core.words import fold

MAX_FILE_BYTES = 5_000_000


def home() -> Path:
    """The user's data folder. It may not exist yet."""
    if chosen := os.environ.get("HEXSPINE_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("hexspine", appauthor=False)


def file_named(folder: Path, name: str) -> Path:
    """Where something of the user's is kept, under any spelling of its name. No name can lead out of the folder."""
    return folder / f"{''.join(filter(str.isalnum, fold(name)))}.toml"


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    with opened(path) as file:
        return decode(file.read(limit + 1), str(path), limit)


def opened(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except OSError as error:
        raise MalformedError(f"{path}: {error.strerror}") from None


def decode(content: bytes, source: str, limit: int = MAX_FILE_BYTES) -> str:
    if len(content) > limit:
        raise MalformedError(f"{source}: is larger than the limit of {limit / 1e6:g} MB")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise MalformedError(f"{source}: is not UTF-8 text. Save it again as UTF-8.") from None


def parse_toml(text: str, source: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise MalformedError(f"{source}: is not valid TOML: {error}") from None
    except RecursionError:
        raise MalformedError(f"{source}: is nested too deeply") from None


def parse_json(text: str, source: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except ValueError as error:
        raise MalformedError(f"{source}: is not valid JSON: {error}") from None
    except RecursionError:
        raise MalformedError(f"{source}: is nested too deeply") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table = dict(pairs)
    if len(table) < len(pairs):
        raise ValueError(f"{Counter(key for key, _ in pairs).most_common(1)[0][0][:60]!r} is given twice")
    return table


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), str(path))


def replace(path: Path, content: bytes) -> bool:
    """Write a file unless it holds just this already, and say whether it was written."""
    if path.is_file():
        with opened(path) as file:
            if file.read(len(content) + 1) == content:
                return False
    _write(path, content)
    return True


def write_text(path: Path, text: str) -> None:
    _write(path, text.encode())


def _write(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one whole."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise MalformedError(f"{path}: cannot be written: {error.strerror}") from None
