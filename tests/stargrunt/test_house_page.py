"""The house page, paragraph by paragraph, and the stock rules that it leans on."""

from fractions import Fraction

import pytest

from hexspine import MalformedError
from tests.helpers import ask, odds, remarks, story, totals


def fire(weapon="GAC/2", **fields):
    return ask("stargrunt.fire", **{"weapon": weapon, "range": 18, **fields})


def at_vehicle(weapon, vehicle=None, **fields):
    return ask(
        "stargrunt.anti-vehicle",
        weapon=weapon,
        vehicle={"size": 3, "armor": 2, **(vehicle or {})},
        **{"range": 10, **fields},
    )


def mean(answer, fact):
    return sum(int(count) * chance for count, chance in odds(answer, fact).items())


@pytest.mark.parametrize(
    ("weapon", "sizes", "pool", "impact"),
    [
        ("RFAC", (1, 2), lambda _: "+D10+D10", lambda size: "D10" + "x2" * (size - 1)),
        ("GAC", (1, 2), lambda _: "+D12+D12", lambda size: "D12" + "x2" * (size - 1)),
        ("MDC", (3, 4, 5), lambda _: "+D10+D10", lambda _: "D12x2"),
        ("HVC", (3, 4, 5), lambda _: "+D6", lambda _: "D10"),
        ("HKP", (3, 4, 5), lambda _: "", lambda _: "D8"),
        ("HEL", (1, 2, 3, 4, 5), lambda size: ("+D10" if size < 3 else "+D6") * size, lambda _: "D8"),
        ("DFFG", (1, 2, 3, 4, 5), lambda _: "", lambda _: "2D12"),
        ("SLAM", (3, 4, 5), lambda _: "", lambda _: "D12"),
    ],
)
def test_each_row_of_the_house_table_at_every_size(weapon, sizes, pool, impact):
    for size in range(7):
        answer = fire(f"{weapon}/{size}", fire_control="superior")
        if size in sizes:
            assert (totals(answer)["pool"], totals(answer)["impact"]) == ("D8" + pool(size), impact(size))
            assert "Made no difference here: fire_control superior" in remarks(answer)
        else:
            assert answer["refusal"]["rule"] == "house page"


@pytest.mark.parametrize(
    ("weapon", "none", "suppressed", "effective", "results"),
    [
        ("stock", 23.70, 40.10, 36.20, 0.386),
        ("RFAC/1", 9.19, 25.52, 65.29, 1.227),
        ("RFAC/2", 9.19, 25.52, 65.29, 1.605),
        ("GAC/1", 6.38, 22.99, 70.63, 1.616),
        ("GAC/2", 6.38, 22.99, 70.63, 1.996),
        ("MDC/3", 9.19, 25.52, 65.29, 1.652),
        ("HVC/3", 31.60, 38.89, 29.51, 0.322),
        ("HKP/3", 43.75, 56.25, 0, 0),
        ("HEL/1", 18.96, 40.83, 40.21, 0.471),
        ("HEL/2", 9.19, 25.52, 65.29, 1.062),
        ("HEL/3", 21.94, 22.82, 55.24, 0.839),
        ("HEL/5", 18.00, 16.24, 65.76, 1.409),
    ],
)
def test_the_computed_table_of_effects_and_mean_results(weapon, none, suppressed, effective, results):
    answer = fire("MDC/3", rules="stock", fire_control="enhanced") if weapon == "stock" else fire(weapon)
    effects = odds(answer, "effect")
    shown = [100 * float(effects.get(name, 0)) for name in ("none", "suppressed", "effective")]
    assert shown == pytest.approx([none, suppressed, effective], abs=0.0051)
    faces, _, times = totals(answer)["impact"][1:].partition("x")
    beats = [face * int(times or 1) > armor for face in range(1, int(faces) + 1) for armor in range(1, 7)]
    assert float(mean(answer, "hits")) * sum(beats) / len(beats) == pytest.approx(results, abs=0.00051)


def test_the_stock_rule_gives_any_gun_fire_control_and_a_d8():
    answer = fire("DFFG/4", rules="stock", range=3, in_contact=True)
    assert (totals(answer)["pool"], totals(answer)["impact"]) == ("D8+D6", "D8")
    assert answer["headline"][0].startswith("Stock rules") and fire()["headline"][0].startswith("House rules")


def test_within_six_inches_a_large_weapon_has_only_its_quality_die():
    pools = [
        totals(fire(weapon, range=distance))["pool"]
        for weapon, distance in (("HEL/3", 6), ("HEL/3", 6.5), ("HEL/2", 1))
    ]
    assert pools == ["D8", "D8+D6+D6+D6", "D8+D10+D10"]


def test_only_an_apsw_fires_at_infantry_in_contact():
    refused = [bool(fire(weapon, range=1, in_contact=True)["refusal"]) for weapon in ("APSW", "AGL", "RFAC/1", "IAVR")]
    assert refused == [False, False, True, True]


def test_a_hel_out_of_anti_infantry_mode_is_an_hkp():
    assert fire("HEL/4", mode="anti-vehicle")["odds"] == fire("HKP/4")["odds"]


def test_a_burst_strays_by_the_range_die_and_hits_those_under_it():
    assert (totals(fire("SLAM/3"))["radius"], totals(fire("DFFG/3"))["radius"]) == (3, 1.5)
    line = {"formation": "line", "spread": 14, "men": 8}
    assert fire("SLAM/3", dice=[6, 2], **line)["outcome"]["hits"] == "4"
    assert fire("SLAM/3", dice=[2, 6, 3], **line)["outcome"]["hits"] == "3"
    assert fire("SLAM/3", dice=[2, 6, 12], **line)["outcome"]["effect"] == "none"
    assert mean(fire("SLAM/3", dice=[6, 2], under=2), "killed") == 2 * Fraction(5, 12)


def test_under_a_burst_cover_and_position_shift_armor_and_then_impact():
    numbers = totals(fire("DFFG/2", cover="hard", in_position=True, armor="D8"))
    assert (numbers["range_die"], numbers["armor"], numbers["impact"]) == ("D6", "D12", "2D10")


def test_two_wounds_on_one_figure_kill():
    two_wounds = [5, 4, 3, 1, 2, 3, 2, 3]
    assert fire(dice=[*two_wounds, 4, 4])["outcome"]["killed"] == "1"
    assert fire(dice=[*two_wounds, 4, 5])["outcome"]["wounded"] == "2"


@pytest.mark.parametrize(
    ("dice", "fields", "confidence"),
    [
        ([6, 1, 3, 4], {}, "holds"),
        ([6, 1, 3, 3], {}, "drops one"),
        ([6, 1, 3, 1], {}, "drops two"),
        ([6, 1, 3], {"suppressed_before": True}, "no test"),
        ([6, 1, 3], {"motivation": "high"}, "no test"),
        ([3, 3, 2, 9, 1, 1, 5], {}, "drops one"),
        ([3, 3, 2, 9, 1, 2, 5], {}, "holds"),
        ([3, 3, 2, 4, 3, 2, 5], {"motivation": "low"}, "drops one"),
    ],
)
def test_the_confidence_test_takes_the_highest_threat(dice, fields, confidence):
    assert fire("HVC/3", leadership=2, dice=dice, **fields)["outcome"]["confidence"] == confidence


def test_small_arms_and_carried_weapons_use_their_firers_band():
    assert totals(fire("SAW"))["range_die"] == "D8"
    assert totals(fire("SAW", mounted=True))["range_die"] == "D6"
    assert totals(fire("hunting rifle", firing=5, quality="elite"))["pool"] == "D12+D6"
    assert fire("SMG", firing=4, range=9)["refusal"]
    assert fire(range=61)["refusal"]["rule"] == "SG p.35"
    assert fire("GMS/L")["refusal"]
    with pytest.raises(MalformedError, match="Did you mean 'GAC'"):
        fire("GAX/2")


def test_apfc_rolls_a_d8_for_each_system_against_the_quality_die():
    chances = [
        odds(ask("stargrunt.apfc", target_quality=name), "hits")["1"] for name in ("untrained", "veteran", "elite")
    ]
    assert chances == [Fraction(11, 16), Fraction(7, 20), Fraction(7, 24)]
    assert mean(ask("stargrunt.afdc", systems=3), "hits") == 3 * Fraction(7, 16)
    assert all(
        ask("stargrunt.apfc", **fields)["refusal"]
        for fields in ({"range": 6.5}, {"mover": "vehicle"}, {"rules": "stock"})
    )


def test_apfc_lowers_an_iavrs_impact_once():
    impacts = [totals(at_vehicle(weapon, {"apfc": 2}))["impact"] for weapon in ("IAVR", "plasma gun")]
    assert impacts == ["D10", "D12"]


def test_pds_is_a_second_die_beside_ecm():
    guarded = at_vehicle("GMS/H", {"pds": "superior"}, cover="hard", dice=[5, 6, 2, 5])
    assert (totals(guarded)["defense"], totals(guarded)["pds"], guarded["outcome"]["hit"]) == ("D6", "D10", "minor")
    assert "PDS makes no difference" in remarks(at_vehicle("GMS/H", {"pds": "superior"}, rules="stock"))


def test_occupants_are_safe_above_the_weapons_size_or_twice_it():
    disabled = at_vehicle("HKP/3", dice=[5, 1, 2, 4, 4], occupants=2)
    destroyed = at_vehicle("HKP/3", dice=[5, 1, 2, 12, 4], occupants=2)
    assert (mean(disabled, "casualties"), mean(destroyed, "casualties"), mean(destroyed, "killed")) == (1, 2, 1)


def test_a_suspension_hit_may_make_the_crew_bail_out():
    answer = at_vehicle("RFAC/1", dice=[5, 1, 2, 1, 4, 2, 9, 3, 5], target_quality="regular")
    assert (answer["outcome"]["vehicle"], answer["outcome"]["bails_out"]) == ("immobilized", "yes")


def test_a_slam_makes_a_minor_hit_on_the_top_of_a_vehicle_under_it():
    answer = at_vehicle("SLAM/3", dice=[1, 3])
    assert (answer["outcome"]["hit"], totals(answer)["armor"]) == ("minor", "D12")
    assert at_vehicle("SLAM/3", dice=[1, 4])["outcome"]["hit"] == "miss"


def test_small_arms_pierce_only_light_armor():
    assert at_vehicle("SAW")["outcome"]["vehicle"] == "unharmed"
    assert "disables the vehicle" in story(at_vehicle("SAW", face="side", dice=[8, 8, 1, 9, 4]))


@pytest.mark.parametrize(
    ("fit", "used"),
    [
        ("APFC, ADFC", 2),
        ("PDS basic", 2),
        ("superior PDS, ECM enhanced, smoke", 4),
        ("Local Air Defence", 2),
        ("twin turret GAC/2, fixed HEL/1", 12),
        ("SAW, SAW, plasma gun, GMS/H", 6),
        ("4 power-armoured passengers, command suite", 16),
    ],
)
def test_each_fitting_takes_its_capacity(fit, used):
    assert totals(ask("stargrunt.design", size=4, fit=fit)) == {"capacity": 20, "used": used}


@pytest.mark.parametrize(
    "fields",
    [
        {"size": 6},
        {"size": 2, "armor": 3},
        {"size": 1, "fit": "turret GAC/2"},
        {"size": 5, "fit": "turret GAC/3"},
        {"size": 5, "fit": "PDS basic, PDS superior"},
        {"size": 5, "fit": "APFC", "rules": "stock"},
    ],
)
def test_an_illegal_design_is_refused_with_its_rule(fields):
    assert ask("stargrunt.design", **fields)["refusal"]["rule"]


def test_local_air_defence_is_said_to_do_nothing():
    assert "no rule" in remarks(ask("stargrunt.design", size=1, fit="local air defense"))
