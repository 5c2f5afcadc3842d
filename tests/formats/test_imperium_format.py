"""A scenario of New Imperium written for a released hexspine. It is never edited: a new format gets a new sample."""

import re
from pathlib import Path

import pytest

from hexspine.core.errors import MalformedError
from hexspine.files import parse_toml
from hexspine.play.scenarios import find_scenario, read_scenario

SAMPLE = Path(__file__).with_name("imperium-scenario-1.toml")


def test_a_scenario_in_format_1_is_read():
    scenario = find_scenario(str(SAMPLE))
    assert (scenario.name, scenario.sides, scenario.turns) == ("depot", ("Garrison", "Raiders"), 4)
    assert (scenario.first, scenario.ties, scenario.weapon_points) == (1, 0, 2)
    assert [each[2:] for each in scenario.platoons] == [(25, True), (50, False)]
    table = scenario.begin()
    assert [(each.title, each.at.word, each.weapons, each.save) for each in table.models.values()] == [
        ("Sergeant Orlo", "11,9,3", ("laspistol",), 4),
        ("Corporal 2", "11,11,3", (), None),
        ("Lieutenant 1", "22,10", ("bolt pistol", "lasgun"), 5),
    ]
    assert (table.heavy["a.w1"].sergeant, table.heavy["a.w1"].corporal, table.control) == ("a.01", "a.02", [0])
    assert table.initiative(table.models["a.01"]) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"11,11,3"', '"11,11"', "side 1: model 2: at: 11,11 is in the depot"),
        ('"22,10"', '"22,10,3"', "side 2: model 1: at: 22,10,3 is in mid-air"),
        ('"11,11,3"', '"11,9.5,3"', "Sergeant Orlo is there"),
        ('"laspistol"', '"lascannon"', "list it under heavy_weapons"),
        ('"heavy bolter"', '"lasgun"', "heavy weapon 1: weapon: a lasgun needs no crew"),
        ('"corporal"', '"corporel"', "Did you mean 'corporal'"),
        ('"7.6,10,3"', '"6.6,10,3"', "table.ladders 1: top: 6.6,10,3 is in mid-air"),
        ('"10,10,3"', '"10,10,2"', "objective 1: at: 10,10,2 is in mid-air"),
    ],
)
def test_a_fault_is_named(old, new, message):
    with pytest.raises(MalformedError, match=re.escape(message)):
        read_scenario(parse_toml(SAMPLE.read_text().replace(old, new), "test"), "test")
