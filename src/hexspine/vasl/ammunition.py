"""Special ammunition as the listings write it: `A5¹/6²`, `D6ᴶ⁴ᴱ/7⁵`, `H6[9]`."""

import re
from typing import NamedTuple

from hexspine.asl.dates import in_words
from hexspine.asl.nations import Nation
from hexspine.asl.pieces.model import UNLIMITED, Depletion
from hexspine.asl.pieces.reading import AMMO_LETTERS
from hexspine.vasl.cells import match, misread

_LETTERS = {**AMMO_LETTERS, "S": "smoke"}
_ITEM = re.compile(rf"({'|'.join(_LETTERS)})(?:\^([EP])\^)?((?:\d|\^).*?)?(?:\[(\d+)\])?")
_STEP = r"(\d\d?)?(?:\^(?:([a-z])?(\d)(\+)?)?([EP])?\^)?"

# An initial stands for the month in which a round arrived: J is June, and A is August.
_MONTHS = {"F": 2, "J": 6, "A": 8, "S": 9, "O": 10, "N": 11, "D": 12}
_THEATERS = {"E": "Europe", "P": "the Pacific"}
_LAST_YEAR = 1945


class Rounds(NamedTuple):
    ammo: str
    supply: Depletion | dict[str, Depletion]
    notes: list[str]


def read_rounds(column: str, text: str, nation: Nation) -> Rounds | None:
    """One kind of ammunition, or None if the text is about something else."""
    item = _ITEM.fullmatch(text)
    if not item:
        return None
    ammo, theater, reach = _LETTERS[item[1]], item[2], item[4]
    steps = [match(column, step, _STEP, "a Depletion Number") for step in (item[3] or "").split("/")]
    starts = [_start(column, step) for step in steps]
    if len(set(starts)) < len(starts) or (len(starts) > 1 and "" in starts):
        raise misread(column, text, "a list of Depletion Numbers by year")
    supply: dict[str, Depletion] = {
        start: int(step[1]) if step[1] else UNLIMITED for start, step in zip(starts, steps, strict=True)
    }
    notes = []
    if theater := theater or steps[0][5]:
        until = f" before {in_words(starts[1])}" if len(steps) > 1 and not (item[2] or steps[1][5]) else ""
        notes.append(f"It has {ammo}{until} only in {_THEATERS[theater.upper()]}, which is not checked.")
    if reach and (ammo, reach) != ("HEAT", "9"):
        notes.append(f"Its {ammo} reaches only {reach} hexes, which is not checked.")
    if "" in supply:
        return Rounds(ammo, supply[""], notes)
    if ammo in ("APCR", "APDS") and not steps[-1][4]:
        supply |= _later_years(starts[-1], supply[starts[-1]], nation)
    return Rounds(ammo, supply, notes)


def _start(column: str, step: re.Match[str]) -> str:
    month, digit = step[2], step[3]
    if digit is None:
        return ""
    year = f"194{digit}" if int(digit) <= 5 else f"193{digit}"
    if month is None:
        return year
    if month not in _MONTHS:
        raise misread(column, step[0].replace("^", " ").strip(), "dated with a month that is known")
    return f"{year}-{_MONTHS[month]:02}"


def _later_years(start: str, number: Depletion, nation: Nation) -> dict[str, Depletion]:
    """The years after the last one listed, which rise and fall as the supply chart of C8.12 does."""
    later: dict[str, Depletion] = {}
    if not isinstance(number, int) or nation not in ("german", "russian", "american", "british"):
        return later
    for year in range(int(start[:4]) + 1, _LAST_YEAR + 1):
        number += -1 if nation == "german" and year > 1942 else 1
        later[str(year)] = 0 if nation == "german" and year == _LAST_YEAR else max(0, min(number, 12))
    return later
