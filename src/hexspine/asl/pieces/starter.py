"""The starter set. Only its names are read at first, as parsing all of it would be felt in every command."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from hexspine.asl.pieces.piece_file import Description

PATH = Path(__file__).with_name("starter.toml")

_HEAD = re.compile(r'\[\[(gun|vehicle)\]\]\nname = "(.+)"\n(?:aliases = (.+)\n)?nation = "(.+)"\n')


class _Fields(Mapping[str, Any]):
    def __init__(self, kind: str, text: str) -> None:
        self._kind, self._text = kind, text

    @cached_property
    def _parsed(self) -> dict[str, Any]:
        return dict(tomllib.loads(f"[{self._kind}]\n{self._text}")[self._kind])

    def __getitem__(self, key: str) -> Any:
        return self._parsed[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsed)

    def __len__(self) -> int:
        return len(self._parsed)


@cache
def starter_set() -> tuple[Description, ...]:
    parts: list[Any] = _HEAD.split(PATH.read_text(encoding="utf-8"))[1:]
    pieces = (parts[start : start + 5] for start in range(0, len(parts), 5))
    return tuple(
        Description(
            kind, name, nation, _Fields(kind, text), "starter", "the starter set", tuple(json.loads(aliases or "[]"))
        )
        for kind, name, aliases, nation, text in pieces
    )
