import json

import pytest

from hexspine.cli.main import run


def tables(capsys, name):
    assert run(["asl", "chart", name, "--json"]) == 0
    return [{row[0]: row[1:] for row in (one["header"], *one["rows"])} for one in json.loads(capsys.readouterr().out)]


@pytest.mark.parametrize("name", [[], ["ift"], ["IIFT"], ["to hit"], ["to-kill"], ["CC"], ["TEM"], ["sequence"]])
def test_every_chart_fits_80_columns(name, capsys):
    assert run(["asl", "chart", *name]) == 0
    assert 40 < max(map(len, capsys.readouterr().out.splitlines())) <= 80


def test_a7_the_ift_has_its_header_its_star_line_and_its_results(capsys):
    ift, weapons = tables(capsys, "ift")
    assert " ".join(ift["HE from mm"]) == "20 30 37 50 60 70 80 100 120 150 200"
    assert " ".join(ift["★ Vehicle"]) == "3 4 5 6 7 8 9 10 11 12 13"
    assert " ".join(ift["7"]) == "- - PTC NMC 1MC 1MC 2MC 2MC 3MC 4MC K/4"
    assert {"PFk", "C37", "A-P minefield"} <= set(weapons["12"][0].split(", "))


def test_a7_37_the_iift_agrees_with_the_ift_on_the_standard_columns(capsys):
    (ift, _), (iift,) = tables(capsys, "ift"), tables(capsys, "iift")
    places = [iift["DR / FP"].index(firepower) for firepower in ift["DR / FP"]]
    assert all([row[place] for place in places] == ift[label] for label, row in iift.items())


def test_c3_3_and_c4_to_hit_is_printed_by_range_band(capsys):
    basic, changes, *_ = tables(capsys, "to-hit")
    assert (basic["Range"][2], basic["Vehicle, red"][2], changes["LL"][4]) == ("13-18", "7", "+2")


def test_c7_to_kill_is_printed_with_case_d(capsys):
    ap, case_d, *rest = tables(capsys, "to-kill")
    assert ap["23"] == ["75LL, 76LL"]
    small = dict(zip(case_d["Range from"], case_d["0-25 mm"], strict=True))
    assert (small["0"], small["43"], small["49"]) == ("+2", "-5", "NA")
    assert any(table.get("31") == ["PF"] for table in rest)


def test_a3_snipers_are_live_in_the_second_to_fifth_of_eight_phases(capsys):
    (sequence,) = tables(capsys, "sequence")
    phases = list(sequence.values())[1:]
    assert [phase[0] for phase in phases] == ["RPh", "PFPh", "MPh", "DFPh", "AFPh", "RtPh", "APh", "CCPh"]
    assert [phase[0] for phase in phases if phase[2] == "live"] == ["PFPh", "MPh", "DFPh", "AFPh"]


def test_an_unknown_chart_is_malformed_and_the_nearest_is_named(capsys):
    assert run(["asl", "chart", "to-kil", "--json"]) == 2
    assert "Did you mean 'to-kill'" in json.loads(capsys.readouterr().out)["error"]


def test_a11_11_the_close_combat_table_has_black_and_red_kill_numbers(capsys):
    (table,) = tables(capsys, "close-combat")
    even = table["Odds"].index("1-1")
    assert (table["Kill number"][even], table["Hand-to-Hand"][even]) == ("5", "7")


def test_the_terrain_chart_has_hexes_and_hexsides(capsys):
    (table,) = tables(capsys, "terrain")
    assert [table[name][0] for name in ("Open", "Woods", "Stone building", "Wall")] == ["0", "+1", "+3", "+2"]
