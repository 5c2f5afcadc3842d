"""A row of an ordnance sheet, read as a Gun."""

import re
from typing import Any

from hexspine.asl.nations import Nation
from hexspine.asl.pieces.model import Gun
from hexspine.core.words import fold, quoted
from hexspine.vasl.cells import Cell, Row, match, misread, overridden, read_cell, read_overrides
from hexspine.vasl.weapon import CALIBER, MOUNT, Weapon, read_rate_overrides

_MARKS = {"qsu": "QSU", "nm": "NM", "rfnm": "RFNM", "noif": "no IF", "acq.na": "no acquisition"}

# Transport and illumination do not bear on a shot, and the To Kill tables know which calibers always use APCR's.
_WITHOUT_BEARING = re.compile(r"h-d|towed|\d+PP.*|IR(\^.*)?|uses APCR TK Table|", re.IGNORECASE)

_LIMBERED_VALUES = {
    "rof": r"(\d) ?ROF",
    "ife": r"(\d\d?) ?IFE",
    "breakdown": r"B(\d\d?)",
    "manhandling": r"M(-?\d\d?)",
    "size": r"([-+]1|0)",
    "mount": f"({MOUNT})",
    "caliber": f"({CALIBER})",
}


def read_gun(row: Row, name: str, nation: Nation) -> Gun:
    weapon = Weapon(row, nation)
    caliber = row.cell("caliber", "ma")
    weapon.read_caliber("caliber", caliber)
    weapon.footnoted["caliber"] = bool(caliber.daggers)
    weapon.fields["kind"] = _gun_type(row)
    weapon.read_rate()
    weapon.read_breakdown()
    weapon.read_range()
    weapon.read_maker(name)
    weapon.fields["size"] = row.whole_number("target_size", "size")
    weapon.fields["manhandling"] = row.whole_number("manhandling")
    weapon.fields["repair"] = match("r_x", row.cell("r_x").text, r"(?:(\d)(?:/\d?)?)?", "a repair number")[1]
    for item in re.findall(r"(?:\[[^\]]*\]|[^,])+", row.cell("special").markup):
        _read_special(weapon, read_cell(item))
    if row.cell("manhandling").has("b"):
        weapon.mark("circled M#")
    if mount := row.overrides.get("mount"):
        weapon.fields["mount"] = mount
    _read_limbered(weapon)
    return Gun.read(weapon.finished() | {"name": name, "nation": nation})


def read_blank_gun(row: Row) -> dict[str, Any]:
    """The little that a blank counter shows: its Gun type, and sometimes its mount."""
    fields = {"kind": _gun_type(row).upper()}
    mount = row.cell("special", "mount").text
    return fields | {"mount": mount} if re.fullmatch(MOUNT, mount) else fields


def _gun_type(row: Row) -> str:
    return match("gun_type", row.cell("gun_type", "gt").text, "MTR|AT|INF|ART|RCL|AA", "a Gun type")[0]


def _read_special(weapon: Weapon, item: Cell) -> None:
    if re.fullmatch(MOUNT, item.text):
        weapon.fields["mount"] = item.text
    elif mark := _MARKS.get(fold(item.text)):
        weapon.mark(mark)
    elif rolls := re.fullmatch(r"(\d) ?TK DR", item.text):
        weapon.fields["effect_rolls"] = rolls[1]
    elif limbered := re.fullmatch(r"LF ?(?:\[(.*)\])?", item.text):
        weapon.mark("LF")
        weapon.fields["limbered"] = dict(
            _limbered_value(part.strip()) for part in (limbered[1] or "").split(",") if part
        )
    elif not _WITHOUT_BEARING.fullmatch(item.text) and not weapon.read_rounds("special", item):
        weapon.note(f"Its listing also says {quoted(item.text.replace('^', ''))}, which is not applied.")


def _limbered_value(text: str) -> tuple[str, str]:
    for key, pattern in _LIMBERED_VALUES.items():
        if found := re.fullmatch(pattern, text):
            return key, found[1]
    raise misread("special", text, "a value for limbered fire")


def _read_limbered(weapon: Weapon) -> None:
    """The `limbered` column draws the counter's other side, so it wins where the listing's LF values differ."""
    drawn = read_overrides(weapon.row.cell("limbered").markup)
    values: dict[str, Any] | None = weapon.fields.get("limbered")
    if values is None:
        return
    values |= read_rate_overrides(drawn)
    for key, field, pattern in (("ma", "caliber", CALIBER), ("mb", "breakdown", r"\d\d?")):
        if "$$" not in drawn.get(key, "$$"):
            text = overridden(read_cell(""), drawn[key]).text.removeprefix("B")
            values[field] = match("limbered", text, pattern, f"a {field} for limbered fire")[0]
    values |= {key: drawn[key] for key in ("mount", "size") if key in drawn}
    weapon.fields["limbered"] = {
        key: value for key, value in values.items() if str(value) != str(weapon.fields.get(key))
    }
