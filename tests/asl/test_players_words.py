"""What players type at the table, and the lines that they read first."""

import pytest

import hexspine
from hexspine import MalformedError
from tests.helpers import ask, remarks, story, totals


def fire(firers="4-6-7 MMG", **fields):
    return ask("asl.fire", **{"firers": firers, "at": "4-4-7", "range": 4, **fields})


def headline(answer):
    return " ".join(answer["headline"])


@pytest.mark.parametrize(
    ("target", "drm"), [("FFMO FFNAM", -2), ("FFMO", -2), ("moving", -2), ("moving assault-move", -1)]
)
def test_a4_6_words_for_a_mover_are_heeded(target, drm):
    answer = fire(phase="DFF", target=target)
    assert totals(answer)["drm"] == drm
    assert "no difference" not in remarks(answer)


@pytest.mark.parametrize("cover", [{"terrain": "woods"}, {"hindrance": 1}, {"hexside": "hedge"}])
def test_a4_6_cancelled_ffmo_is_named(cover):
    assert "FFMO does not apply" in remarks(fire(phase="DFF", target="FFMO", **cover))


def test_a4_6_movement_is_assumed_in_first_fire_only():
    assert "moving, not by Assault Movement" in remarks(fire(phase="DFF"))
    assert "outside Defensive First Fire" in remarks(fire(target="FFMO"))


@pytest.mark.parametrize(
    ("firers", "firepower"), [("4-6-7 first-fire MMG", 7), ("4-6-7 first fire MMG first-fire", 4.5)]
)
def test_a8_3_a_marker_is_on_one_unit_or_weapon(firers, firepower):
    assert totals(fire(firers, phase="DFF"))["firepower"] == firepower


def test_a_targets_fire_marker_is_idle():
    assert "first-fire makes no difference" in remarks(fire(at="4-4-7 first-fire"))


def test_given_firepower_names_what_it_ignores():
    answer = ask("asl.fire", firepower=8, firer="pinned", target="concealed")
    assert "not halved (pinned, the target is concealed)" in " ".join(answer["assumed"])
    assert "is final" not in remarks(ask("asl.fire", firepower=8))


def test_each_reading_has_its_clause_and_like_counters_their_numbers():
    lines = headline(fire("4-6-7", at="4-4-7 concealed 4-4-7", range=2))
    assert "the 2 column at +0: NMC or worse on 5 or less; doubles cower to the 1 column" in lines
    assert "the 4 column at +0: NMC or worse on 6 or less; doubles cower to the 2 column" in lines
    assert "worse: unit 1 (4-4-7)" in lines


def test_the_longest_ranged_firer_gives_the_refusal():
    assert "the HMG needs a leader" in headline(fire("4-6-7 HMG", range=20))


def test_a_word_by_itself_describes_the_unit_before_it():
    for question, field, word, more in (
        ("asl.morale", "units", "broken", {"check": "NMC"}),
        ("asl.rally", "units", "DM", {}),
        ("asl.fire", "at", "concealed", {"firepower": 8}),
    ):
        apart = ask(question, **{field: ["4-6-7", word, "8-1"]}, **more)
        assert apart["odds"] == ask(question, **{field: f"4-6-7 {word} 8-1"}, **more)["odds"]


def test_a8_2_residual_says_what_it_takes_for_granted():
    def title(question, **fields):
        return hexspine.ask({"question": question, "range": 3, "phase": "DFF", **fields}).numbers["residual"].title

    assert title("asl.fire", firers="4-6-7 MMG") == "Residual FP if nothing cowers or keeps ROF"
    assert title("asl.fire", firers="4-6-7 8-1") == "Residual FP"
    assert title("asl.shot", gun="PaK 38", at="4-4-7") == "Residual FP after a hit if nothing keeps ROF"


def test_a25_221_a_commissar_adds_morale():
    assert "+1 morale" in remarks(ask("asl.rally", units="4-4-7 broken 9-0", nation="russian"))


def test_a7_307_harmless_fire_says_so_first():
    assert headline(fire("4-6-7", at="T-34 M41")).startswith("This fire cannot harm the T-34 M41")


@pytest.mark.parametrize("hexes", [0, 1, 3, 4])
def test_c8_4_canister_has_one_reach(hexes):
    shot = ask("asl.shot", gun="american 37LL AT ROF3 C7", ammo="canister", at="4-6-7", range=hexes)
    swept = ask("asl.fire", weapon="canister", caliber=37, at="4-6-7", range=hexes)
    assert bool(shot["refusal"]) == bool(swept["refusal"]) == (hexes in (0, 4))


def test_aliases():
    assert ask("asl.cc", attackers="4-6-7", defenders="4-4-7")["question"] == "asl.close-combat"
    assert "To unlimber" in headline(ask("asl.unlimber", gun="russian 76L ART ROF1 M8"))


@pytest.mark.parametrize("terrain", ["pillbox", "rooftop"])
def test_terrain_that_is_not_covered(terrain):
    with pytest.raises(MalformedError, match=r"not covered.*drm"):
        fire(terrain=terrain)


def test_a8_26_a_wall_lowers_residual_behind_better_cover():
    asked = {"gun": "russian 76L ART ROF1", "at": "4-6-7", "range": 3, "phase": "DFF", "terrain": "stone building"}
    assert totals(ask("asl.shot", **asked))["residual"] == 6
    assert totals(ask("asl.shot", hexside="wall", **asked))["residual"] == 2


@pytest.mark.parametrize("gun", ["FT", "german flamethrower", "DC"])
def test_weapons_that_are_never_repaired(gun):
    assert "cannot be repaired" in headline(ask("asl.repair", gun=gun))


@pytest.mark.parametrize("defenders", ["T-34 M41", "4-4-7 T-34 M41", ["4-4-7", "T-34"]])
def test_a_vehicle_in_close_combat_is_not_covered(defenders):
    with pytest.raises(MalformedError, match="vehicle is not covered"):
        ask("asl.close-combat", attackers="4-6-7", defenders=defenders)


def test_words_for_infantry_and_for_vehicles_are_not_mixed():
    shot = {"gun": "PaK 38", "at": "T-34 M41", "range": 8}
    assert ask("asl.shot", firer="stun-marker", **shot)["refusal"]["rule"] == "D5.34"
    with pytest.raises(MalformedError, match="FFMO is for infantry"):
        ask("asl.shot", target="FFMO", **shot)


def test_c6_55_a_vehicle_that_has_moved_and_halted_acquires_afresh_in_the_afph():
    shot = {"gun": "PzKpfw IVH", "at": "T-34 M41", "range": 8, "firer": "moved", "acquired": 2, "dice": [5, 6]}
    halted, driving = (ask("asl.shot", phase=phase, **shot) for phase in ("AFPh", "MPh"))
    assert totals(halted)["drm"] == totals(driving)["drm"] == 5
    assert "acquired at -1" in story(halted) and "acquired" not in story(driving)


def test_a7_25_a_spent_opportunity_firer_is_marked_prep_fire():
    spent = {"range": 3, "phase": "AFPh", "firer": "opportunity", "dice": [6, 5]}
    assert ask("asl.shot", gun="PaK 38", **spent)["outcome"]["marker"] == "prep-fire"
    assert ask("asl.fire", firers="4-6-7", **spent)["outcome"]["marker"] == "prep-fire"
