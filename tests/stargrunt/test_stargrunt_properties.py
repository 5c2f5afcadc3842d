import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from benchmarks import icepool_stargrunt
from benchmarks.stargrunt import sweep
from tests import properties
from tests.asl.strategies import some_of
from tests.helpers import ask, odds

WEAPONS = ["RFAC/2", "HVC/3", "HKP/4", "HEL/1", "DFFG/2", "SLAM/3", "SAW", "IAVR", "GMS/L"]
SHOT = {
    "quality": st.sampled_from(["green", "elite"]),
    "cover": st.sampled_from(["soft", "hard"]),
    "rules": st.just("stock"),
}
SQUAD = {"men": st.integers(1, 9), "armor": st.sampled_from(["D4", "D12"]), "leadership": st.integers(1, 3)}
ABOARD = {"occupants": st.integers(1, 3), "target_quality": st.just("green"), "face": st.just("rear")}


@st.composite
def questions(draw):
    name = draw(st.sampled_from(["fire", "fire", "anti-vehicle", "apfc"]))
    question = {"question": f"stargrunt.{name}"} | draw(some_of(ABOARD if name == "anti-vehicle" else SQUAD, 3))
    if name == "apfc":
        return question | {"systems": draw(st.integers(1, 4))}
    if name == "anti-vehicle":
        question["vehicle"] = {"size": 2, "armor": draw(st.integers(0, 2)), "pds": "basic", "apfc": 1}
    return (
        question
        | draw(some_of(SHOT, 2))
        | {"weapon": draw(st.sampled_from(WEAPONS)), "range": draw(st.integers(0, 30))}
    )


@settings(max_examples=150)
@given(questions(), st.integers(0, 10**6))
def test_every_answer_is_whole_and_one_more_die_averages_out(question, seed):
    answer = properties.answered(question)
    assume(answer)
    properties.check_is_whole(answer)
    properties.check_one_more_die_averages_out(question, seed)


@pytest.mark.parametrize(
    "question",
    [
        {"question": "stargrunt.fire", "weapon": "HVC/3", "quality": "untrained", "range": 50, "men": 2, "armor": "D4"},
        {"question": "stargrunt.fire", "weapon": "SLAM/3", "range": 12, "men": 1, "armor": "D4", "leadership": 1},
        {"question": "stargrunt.apfc", "men": 3, "target_quality": "untrained", "armor": "D4", "leadership": 2},
        {
            "question": "stargrunt.anti-vehicle",
            "weapon": "IAVR",
            "range": 3,
            "vehicle": {"size": 1, "mobility": "grav"},
        },
    ],
)
def test_stargrunt_odds_match_brute_force(question):
    properties.check_matches_brute_force(question)


def test_casualties_match_icepool():
    for question, volley in list(sweep())[::11]:
        assert odds(ask(**question), "casualties") == icepool_stargrunt.casualties(volley)
