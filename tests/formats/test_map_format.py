"""A map written for a released hexspine. It is never edited: a new format gets a new sample."""

from pathlib import Path

from hexspine import files
from hexspine.asl.map.text import is_map, read_map

FOLDER = Path(__file__).parent


def test_a_map_in_format_1_is_read():
    board = read_map(files.read_toml(FOLDER / "map-1.toml"), "map-1.toml")
    at = {ground.name: ground for ground in board.hexes.values()}
    assert (board.name, len(at)) == ("Mill Farm", 49)
    assert (at["E2"].terrain, at["E2"].floors, at["E2"].stairway, at["D4"].floors) == ("stone building", 2, True, 0)
    assert [at[name].level for name in ("H1", "G2", "F3", "F4")] == [2, 1, 0, -1]
    assert (at["F4"].terrain, at["F3"].terrain, at["F3"].bridge) == ("shallow stream", "open", True)
    assert at["C3"].roads == (False, False, True, False, True, False)
    assert (at["D4"].sides[:3], at["D3"].sides[3], at["H2"].sides[0]) == (("wall", "wall", ""), "wall", "cliff")


def test_no_other_format_is_taken_for_a_map():
    assert [path.name for path in FOLDER.glob("*.toml") if is_map(files.read_toml(path))] == ["map-1.toml"]
