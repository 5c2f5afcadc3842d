"""The weapons in the IFT's header, overruns, and HE."""

from fractions import Fraction

import pytest

from tests.helpers import ask, odds, totals


def fire(**fields):
    return ask("asl.fire", **fields)


@pytest.mark.parametrize(
    ("fields", "column", "drm"),
    [
        ({"weapon": "ATR", "range": 3}, 1, 2),
        ({"weapon": "backblast"}, 1, 0),
        ({"firers": "2-4-7 MOL", "range": 1}, 8, 2),
        ({"weapon": "A-P mines", "firepower": 6, "target": "concealed", "phase": "DFF"}, 6, 0),
        ({"weapon": "PFk"}, 12, 0),
        ({"firers": "4-6-7 PF"}, 16, 0),
        ({"weapon": "sN"}, 16, 2),
        ({"weapon": "canister", "caliber": 37, "range": 2}, 12, 2),
        ({"weapon": "canister", "caliber": 75, "range": 2}, 20, 2),
        ({"weapon": "canister", "caliber": 105, "range": 2}, 24, 2),
        ({"firers": "8-3-8 DC", "phase": "AFPh"}, 30, 2),
        ({"weapon": "DC", "target": "concealed"}, 12, 2),
        ({"weapon": "thrown DC", "phase": "AFPh"}, 30, 5),
        ({"weapon": "set DC"}, 36, -3),
        ({"weapon": "set DC", "target": "concealed"}, 16, -3),
        ({"weapon": "residual", "firepower": 2, "hexside": "wall"}, 2, 1),
    ],
)
def test_a7_each_weapon_in_the_header_reads_its_column(fields, column, drm):
    numbers = totals(fire(terrain="wooden building", **fields))
    assert (numbers["column"], numbers["drm"]) == (column, drm)


def test_c13_81_backblast_is_read_on_one_die():
    assert odds(fire(weapon="backblast"), "result")["K/1"] == Fraction(1, 6)


def test_a23_4_a_dc_fails_on_a_12_or_sooner_in_unskilled_hands():
    assert odds(fire(firers="8-3-8 DC"), "result")["none"] == Fraction(1, 36)
    assert odds(fire(firers="4-6-7 DC"), "result")["none"] == Fraction(1, 6)


def test_a22_6111_a_colored_6_breaks_the_thrower_of_a_molotov_and_voids_its_fire():
    outcome = fire(firers="4-6-7 MOL 4-6-7", range=1, dice=[6, 1])["outcome"]
    assert (outcome["firer_1"], outcome["result"]) == ("broken", "1MC")


@pytest.mark.parametrize(
    ("fields", "number"),
    [
        ({"firers": "FT", "range": 1}, 8),
        ({"firers": "FT", "range": 2, "target": "CE"}, 5),
        ({"firers": "FT", "range": 1, "at": "2/1 OT", "target_facing": "rear"}, 11),
        ({"firers": "4-6-7 MOL", "range": 1, "target": "moving"}, 4),
    ],
)
def test_c7_34_flame_takes_no_account_of_armor(fields, number):
    assert totals(fire(**{"at": "18/8", **fields}))["to_kill"] == number


def test_c7_346_a_dc_is_positioned_before_it_attacks_armor():
    def fate(dice):
        return fire(weapon="DC", at="18/8", dice=dice)["outcome"]["vehicle"]

    assert [fate([2, 2, 4, 5]), fate([4, 2, 4, 5]), fate([4, 5, 1, 1])] == ["destroyed", "unharmed", "unharmed"]


def test_b28_5_an_anti_tank_mine_goes_off_on_its_factors_and_at_least_immobilizes():
    fates = odds(fire(weapon="A-T mines", firepower=2, at="8/4"), "vehicle")
    assert fates == {"unharmed": Fraction(2, 3), "immobilized": Fraction(11, 36), "destroyed": Fraction(1, 36)}


def test_b28_42_a_kia_by_anti_personnel_mines_immobilizes_an_afv():
    assert odds(fire(weapon="A-P mines", firepower=8, at="8/4"), "vehicle")["immobilized"] == Fraction(1, 36)


@pytest.mark.parametrize(
    ("fields", "firepower", "drm"),
    [
        ({"vehicle_mgs": "3/5"}, 16, -1),
        ({"vehicle_mgs": "3/5", "firer": "overrun non-stopped", "target": "concealed", "terrain": "woods"}, 8, 1),
        ({"firer_vehicle": "unarmored", "terrain": "foxhole"}, 1, 4),
        ({"firer_vehicle": "1/1 OT", "firers": "4-6-7"}, 8, -1),
        ({"at": "unarmored", "target": "motion"}, 4, 2),
    ],
)
def test_d7_1_an_overrun_has_its_own_firepower_and_modifiers(fields, firepower, drm):
    answer = fire(**{"firer": "overrun", **fields})
    assert (totals(answer)["firepower"], totals(answer)["drm"]) == (firepower, drm)
    assert answer["outcome"]["cowered"] == "no"


@pytest.mark.parametrize(
    ("fields", "column", "drm"),
    [
        ({"caliber": 105, "terrain": "woods"}, 20, -1),
        ({"caliber": 105, "terrain": "marsh"}, 8, 0),
        ({"caliber": 105, "terrain": "foxhole"}, 20, 4),
        ({"caliber": 350}, 36, -3),
        ({"caliber": 350, "terrain": "marsh"}, 16, -1),
        ({"caliber": 150, "critical": True, "terrain": "stone building"}, 36, -6),
        ({"caliber": 81, "critical": True}, 30, 0),
    ],
)
def test_c_7_he_takes_heavy_payload_and_doubles_for_a_critical_hit(fields, column, drm):
    numbers = totals(fire(weapon="HE", **fields))
    assert (numbers["column"], numbers["drm"]) == (column, drm)
