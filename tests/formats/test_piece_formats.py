"""Files that a released hexspine wrote or accepted. They are never edited: a new format gets a new sample."""

from pathlib import Path

import pytest

from hexspine.asl.pieces.library import find_piece
from hexspine.core.errors import MalformedError

SAMPLES = {"imported.json": "imported-pieces-1.json", "mine.toml": "pieces-1.toml"}


@pytest.fixture
def folder(home):
    (home / "pieces").mkdir(parents=True)
    for name, sample in SAMPLES.items():
        (home / "pieces" / name).write_bytes(Path(__file__).with_name(sample).read_bytes())
    return home / "pieces"


@pytest.mark.usefixtures("folder")
def test_pieces_stored_in_format_1_are_read():
    tank = find_piece("Badger II")
    assert (tank.armor, tank.crew_survival, tank.gun.caliber, tank.gun.rof) == ("8/3", 3, "75L", 2)
    assert find_piece("Test Gun").marks == ("QSU",)
    assert find_piece("Faithful").ammo == {"smoke": 8, "APCR": {"1942-06": 4, "1945": 0}}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_newer_format_is_refused(folder, name):
    (folder / name).write_text((folder / name).read_text().replace("1", "2", 1))
    with pytest.raises(MalformedError, match=f"{name}: is in format 2, .* Upgrade hexspine"):
        find_piece("PaK 38")


@pytest.mark.parametrize("text", ["", "[]", '{"format": "x"}', '{"format": 1, "pieces": [[1, 2, 3, 4, 5]]}'])
def test_a_damaged_store_says_how_to_recover(folder, text):
    (folder / "imported.json").write_text(text)
    with pytest.raises(MalformedError, match="Delete it and import the counter sheets again"):
        find_piece("PaK 38")
