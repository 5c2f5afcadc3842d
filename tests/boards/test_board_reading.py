import gzip
import struct
from functools import cache

import pytest

from hexspine.core.errors import MalformedError
from hexspine.vasl.board import read_board
from tests.board_archives import (
    BRIDGE,
    GRAIN,
    GULLY,
    LUMBER,
    ROAD,
    SHELLHOLES,
    STONE_2,
    WALL,
    WOODS,
    Draft,
    java,
    zipped,
)


def by_name(board):
    return {ground.name: ground for ground in board.hexes.values()}


def read(draft):
    return by_name(read_board(draft.packed(), "bd07"))


def test_a_hex_is_what_is_drawn_in_it_and_not_its_center_pixel():
    draft = Draft().paint(GRAIN, 1, 1, across=21, step=2).paint(STONE_2, 2, 0.5, 0, 0).paint(SHELLHOLES, 3, 0.8, 8, 8)
    hexes = read(draft)
    assert draft.pixels[hexes["B1"].center][1] == 0
    assert [hexes[name].terrain for name in ("B1", "C1", "D1")] == ["grain", "open", "shellholes"]


def test_a_building_has_its_floors_stairway_and_level():
    draft = Draft().paint(STONE_2, 1, 1, level=1)
    draft.stairways[3] = 1
    found = read(draft)["B1"]
    assert (found.terrain, found.floors, found.stairway, found.level) == ("stone building", 2, True, 1)


def test_both_hexes_of_a_side_have_its_wall_and_its_road():
    hexes = read(Draft().paint(WALL, 2, 1.04, 19, 1).paint(ROAD, 1, 0.5, 5, 32))
    assert (hexes["C1"].sides, hexes["C2"].sides) == (("", "", "", "wall", "", ""), ("wall", "", "", "", "", ""))
    assert {(name, ground.roads.index(True)) for name, ground in hexes.items() if any(ground.roads)} == {
        ("B0", 3),
        ("B1", 0),
    }


def test_a_unit_is_down_in_a_gully_and_up_on_its_bridge():
    draft = Draft().paint(WOODS, 1, 1, 28, 28).paint(GULLY, 2, 1, 90, 4, level=-1).paint(BRIDGE, 3, 1, 6, 15)
    found = [(one.terrain, one.level, one.depression, one.bridge) for one in map(read(draft).get, ("B1", "D1"))]
    assert found == [("woods", -1, "gully", False), ("open", 0, "gully", True)]


def test_terrain_whose_rules_we_lack_is_named():
    marked = '<slopes><slope hex="A1" hexsides="34"/></slopes><rrembankment hex="E2" hexsides="0"/>'
    hexes = read(Draft(inside=marked).paint(LUMBER, 1, 1).paint(WOODS, 3, 1, 26, 26).paint(STONE_2, 3, 1, 10, 10))
    assert {name: ground.uncovered for name, ground in hexes.items() if ground.uncovered} == {
        "A1": "slope",
        "B1": "lumberyard",
        "E2": "railway embankment",
    }
    assert (hexes["B1"].terrain, hexes["D1"].wooded) == ("wooden building", True)


@pytest.mark.parametrize(
    ("draft", "span"),
    [
        (Draft(spacing=(56.3125, 64.5), attributes='A1CenterX="-901"'), "Q1 to U2"),
        (Draft(attributes='A1CenterY="-612.75"'), "A11 to E12"),
        (Draft(3, 1, (168.786, 194.2)), "A1 to C1"),
    ],
)
def test_each_shape_has_its_own_names_and_every_center_lies_in_its_hex(draft, span):
    board = read_board(draft.packed(), "bd07")
    assert board.span == span
    assert [board.pixels.owner[one.center] for one in board.hexes.values()] == list(range(len(board.hexes)))


def with_terrain(packed):
    return lambda: Draft().packed(LOSData=packed())


FAULTS = {
    "is empty": bytes,
    "not a zip archive": lambda: b"<html>",
    "cut short or damaged: .* is lost": lambda: Draft().packed()[:-40],
    "cut short or damaged: .* does not fit": lambda: b"PK\x03\x04 the start of the outer archive" + Draft().packed(),
    "not a VASL board": lambda: zipped({"boards/bd07": Draft().packed()}),
    "no terrain data": lambda: zipped({"bd07.gif": b"GIF89a"}),
    "LOSData unpacks to 21 MB": with_terrain(lambda: bytes(21_000_000)),
    "LOSData unpacks to more than": with_terrain(lambda: gzip.compress(bytes(1_000_000)) * 21),
    "claims 90000 by 90000 pixels": with_terrain(lambda: java(struct.pack(">4i", 33, 10, 90_000, 90_000))),
    "claims -1 by 10 hexes": with_terrain(lambda: java(struct.pack(">4i", -1, 10, 1800, 645))),
    "LOSData is cut short or damaged": with_terrain(lambda: java(Draft().terrain())[:-9]),
    r"LOSData is cut short\.": with_terrain(lambda: java(Draft().terrain()[:-99])),
    "not in the form": with_terrain(lambda: gzip.compress(b"\xac\xed\x00\x05\x73")),
    "not valid XML": lambda: Draft(inside="<").packed(),
    "declares entities": lambda: Draft().packed(**{"BoardMetadata.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'}),
    "A1CenterX: 'nan' is not a number": lambda: Draft(attributes='A1CenterX="nan"').packed(),
    "not laid out as a geomorphic": lambda: Draft(attributes='A1CenterX="30"').packed(),
    "terrain code 250, in hex D1,": lambda: Draft().paint(250, 3, 1, 1, 1).packed(),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_faulty_archive_is_refused_with_its_cause(cause):
    with pytest.raises(MalformedError, match=f"^bd07: .*{cause}"):
        read_board(FAULTS[cause](), "bd07")


@cache
def real(samples, name):
    return read_board((samples / "formats/samples/vasl-boards" / name).read_bytes(), name)


def test_board_3_has_its_known_values(samples):
    board = real(samples, "bd03")
    (elevation, code, _), hexes = board.pixels, by_name(board)
    assert [(code == 0).sum(), (code == WOODS).sum(), (elevation == 2).sum()] == [852_563, 151_077, 42_363]
    assert (code[112, 419], code[675, 96], elevation[225, 161]) == (60, 42, 2)
    assert (len(hexes), sum(one.stairway for one in hexes.values())) == (346, 9)
    assert (hexes["M2"].stairway, hexes["M2"].floors, hexes["E3"].level) == (True, 2, 2)
    assert (hexes["C7"].terrain, hexes["AA5"].terrain) == ("woods", "grain")
    assert hexes["K3"].sides == ("wall", "wall", "", "", "", "wall")


def test_a_stray_pixel_does_not_make_a_building_on_board_24(samples):
    board = real(samples, "bd24")
    assert board.features[board.pixels.code[1434, 106]].kind == "building"
    assert by_name(board)["AA2"].terrain == "open"


@pytest.mark.parametrize(("name", "span"), [("bd1b", "Q1 to GG20"), ("bdBFPDW1b", "A11 to GG20"), ("bda", "A1 to O5")])
def test_real_boards_of_other_shapes(samples, name, span):
    assert real(samples, name).span == span
