"""The cells that a Gun and a vehicle's main armament have in common, read into a Gun's fields."""

import re
from collections.abc import Mapping
from typing import Any

from hexspine.asl.nations import Nation
from hexspine.core.words import listed
from hexspine.vasl.ammunition import read_rounds
from hexspine.vasl.cells import Cell, Row, match, overridden
from hexspine.vasl.sheet import NATION_CODES

CALIBER = r"(\d{1,3}(?:[.,]\d\d?)?) ?(\*|LL|L)?"
MOUNT = "NT|T|ST|RST|1MT"
SMALLEST_GUN_MM = 15

_MAKERS: dict[str, Nation] = {
    "a": "american",
    "b": "british",
    "f": "french",
    "g": "german",
    "i": "italian",
    "j": "japanese",
    "r": "russian",
}


class Weapon:
    """A Gun's fields, gathered cell by cell."""

    def __init__(self, row: Row, nation: Nation) -> None:
        self.row = row
        self.nation = nation
        self.fields: dict[str, Any] = {"ammo": {}, "marks": [], "notes": []}
        self.footnoted: dict[str, bool] = {}
        """Each value that bears on a shot, and whether it has a † that the sheet does not explain."""

    def mark(self, mark: str) -> None:
        self.fields["marks"].append(mark)

    def note(self, sentence: str) -> None:
        self.fields["notes"].append(sentence)

    def read_caliber(self, column: str, cell: Cell, prefix: str = "") -> None:
        found = match(column, cell.text, prefix + CALIBER, "a caliber")
        self.fields |= {
            "caliber": found[1].replace(",", ".") + (found[2] or "").upper(),
            "no_ap": cell.has("overline"),
            "no_he": cell.has("underline"),
        }

    @property
    def millimeters(self) -> float:
        return float(self.fields["caliber"].rstrip("*L"))

    def read_rate(self) -> None:
        cell = self.row.cell("rof_ife")
        found = match("rof_ife", cell.text, r"(?:(\d)(?:[.,]0| or \d|\*)?)? ?(?:\((\d\d?)\))?", "a rate of fire")
        self.fields |= {"rof": int(found[1] or 0), "ife": int(found[2] or 0)}
        self.fields |= read_rate_overrides(self.row.overrides)
        if "multi_hits" in self.row.overrides:
            self.mark("multiple hits")
        else:
            self.footnoted["ROF"] = bool(cell.daggers)

    def read_breakdown(self, *, owns_x: bool = True) -> None:
        cell = self.row.cell("breakdown", "mb")
        found = match("breakdown", cell.text, r"(?:B?(X?)(\d\d?)(?:[.,]0)?)?", "a breakdown number")
        if found[1] and not owns_x:
            return
        self.footnoted["B#"] = bool(cell.daggers) and (
            "mb" not in self.row.overrides or "$$" in self.row.overrides["mb"]
        )
        if found[2]:
            self.fields["breakdown"] = int(found[2])
            if found[1] or cell.has("i"):
                self.mark("X#" if found[1] else "circled B#")

    def read_range(self) -> None:
        cell = self.row.cell("range", "range")
        pattern = r"(?:\[?(?:([1-9]\d?) ?- ?)?([1-9]\d{0,2})(?:[.,]0)?\]?(TH)?)?"
        found = match("range", cell.text, pattern, "a range")
        self.footnoted["range"] = bool(cell.daggers) and not found[3]
        if found[3] and self.fields.get("kind") != "MG":
            self.note(f"It may roll To Hit only within {found[2]} hexes, which is not checked.")
        elif found[2]:
            self.fields |= {"min_range": int(found[1] or 0), "max_range": int(found[2])}

    def read_rounds(self, column: str, cell: Cell) -> bool:
        """Whether the cell is a kind of ammunition, which is then added."""
        rounds = read_rounds(column, cell.text, self.nation)
        if rounds:
            self.fields["ammo"][rounds.ammo] = rounds.supply
            self.fields["notes"] += rounds.notes
            # On these the † only explains the dates, the theater or the firepower, which are read or noted already.
            is_explained = isinstance(rounds.supply, dict) or bool(rounds.notes) or rounds.ammo == "canister"
            self.footnoted[rounds.ammo] = bool(cell.daggers) and not is_explained
        return rounds is not None

    def read_maker(self, name: str, *, is_conversion: bool = False) -> None:
        """A conversion has its owner's gun on a French or German chassis."""
        letters = [letter for letter in re.findall(r"\(([a-z])\)", name) if not (is_conversion and letter in "fg")]
        captured_from = NATION_CODES.get(self.row.overrides.get("cap", ""))
        maker = captured_from or (_MAKERS.get(letters[-1]) if letters else None)
        if maker != self.nation:
            self.fields["maker"] = maker
        if captured_from:
            self.note("It is a captured piece: add 'captured' to the firer's words for the penalties of A21.11.")

    def finished(self) -> dict[str, Any]:
        if self.fields.get("no_he") and isinstance(self.fields["ammo"].get("HE"), dict):
            self.footnoted["caliber"] = False
        return self.fields | {"notes": self.fields["notes"] + footnote(self.row, self.footnoted)}


def read_rate_overrides(overrides: Mapping[str, str]) -> dict[str, int]:
    rates = {}
    for key in ("rof", "ife"):
        if "$$" not in overrides.get(key, "$$"):
            text = overridden(Cell("", "", frozenset()), overrides[key]).text
            rates[key] = int(match(key, text, r"\(?(\d\d?)?\)?", "a number")[1] or 0)
    return rates


def footnote(row: Row, footnoted: Mapping[str, bool]) -> list[str]:
    """The sentence that owns up to the daggers on a row's values, if it has any."""
    values = [value for value, has_dagger in footnoted.items() if has_dagger]
    number = re.match(r"\d+(?:\.\d+)?", row.cell("notes").text)
    where = f" (see its note {number[0]})" if number else ""
    return [f"Chapter H qualifies its {listed(values)}{where}, which is not applied."] if values else []
