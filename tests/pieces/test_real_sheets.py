"""VASL's own sheets for the four nations of the starter set."""

import json
import re

import pytest

from hexspine.asl.pieces.entry import Entry
from hexspine.asl.pieces.library import current_catalog, find_piece, pick
from hexspine.asl.pieces.reading import AMMO_LETTERS
from hexspine.asl.pieces.starter import starter_set
from hexspine.cli.importing import import_files
from hexspine.cli.pieces import pieces
from hexspine.vasl.counters import read_counters


@pytest.fixture
def sheets(samples):
    folder = samples / "formats/samples/vasl-counter-csv"
    import_files(folder)
    return sorted([*folder.glob("*_ordnance.csv"), *folder.glob("*_vehicles.csv")])


def test_every_row_is_imported_but_the_one_with_shifted_cells(sheets):
    read = [read_counters(path) for path in sheets]
    unused = [row for counters in read for row in counters.unused]
    assert sum(len(counters.pieces) for counters in read) == 665
    assert sum(len(counters.repeats) for counters in read) == 5
    assert sum(entry.is_blank for entry in current_catalog().entries) == 35
    assert [row.name for row in unused] == ["T-27"]


@pytest.mark.usefixtures("sheets")
def test_every_piece_is_picked_by_its_name_and_can_be_explained(capsys):
    for entry in current_catalog().entries:
        assert pick(current_catalog(), entry.name) is entry
        pieces(entry.name)
        assert entry.name in capsys.readouterr().out


@pytest.mark.usefixtures("sheets")
def test_the_starter_set_agrees_with_the_sheets():
    for piece in starter_set():
        for name in (piece.name, *(f"{piece.nation} {alias}" for alias in piece.aliases)):
            assert find_piece(name) == Entry(piece).piece()


def _listed_supplies(samples):
    """Each supply that vasl-templates lists for a piece of the same name, with our reading of it."""
    entries = {(one.base.nation, one.base.name): one for one in current_catalog().entries if one.base.origin == "sheet"}
    for kind in ("ordnance", "vehicles"):
        for nation in ("german", "russian", "american", "british"):
            path = samples / f"formats/samples/vasl-templates/{kind}/{nation}.json"
            for theirs in json.loads(path.read_text(encoding="utf-8")):
                names = theirs["name"], f"{theirs['name']} {theirs.get('type')}"
                entry = entries.get((nation, names[0])) or entries.get((nation, names[1]))
                gun = entry and not entry.is_blank and (entry.piece() if kind == "ordnance" else entry.piece().gun)
                for letter, supply in theirs.get("capabilities2", {}).items():
                    if gun and letter in AMMO_LETTERS:
                        yield entry.name, supply, gun.ammo.get(AMMO_LETTERS[letter])


def _agrees(theirs, ours):
    if not isinstance(theirs, list):
        return ours == int(re.match(r"\d+", str(theirs))[0])
    steps = [step for step in theirs if isinstance(step, list)] or [theirs]
    for number, when, *_ in steps:
        date = re.match(r"([A-Z]?)(\d)", str(when))
        start = date and f"194{date[2]}-" + {"": "01", "F": "02", "J": "06", "A": "08", "S": "09"}[date[1]]
        by_then = [ours[key] for key in ours if start and key <= start] if isinstance(ours, dict) else [ours]
        if by_then[-1:] != [number or "unlimited"]:
            return False
    return True


@pytest.mark.usefixtures("sheets")
def test_ammunition_agrees_with_vasl_templates_but_for_the_rounds_of_a_second_gun(samples):
    supplies = list(_listed_supplies(samples))
    differing = sorted(name for name, theirs, ours in supplies if not _agrees(theirs, ours))
    assert differing == ["British Lee(a)", "Churchill I", "Churchill I", "Grant(a)"]
    assert len(supplies) == 406
