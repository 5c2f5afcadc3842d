"""Files that a released hexspine wrote or accepted. They are never edited: a new format gets a new sample."""

from pathlib import Path

from tests.helpers import ask, totals


def store(home, sample, place):
    (home / place).parent.mkdir(parents=True)
    (home / place).write_bytes(Path(__file__).with_name(sample).read_bytes())


def test_house_rules_stored_in_format_1_are_read(home):
    store(home, "rules-1.toml", "rules/stargrunt/clubnight.toml")
    pools = [
        totals(ask("stargrunt.fire", weapon=weapon, range=distance, rules="Club night"))["pool"]
        for weapon, distance in (("railgun/2", 7), ("HVC/3", 9), ("HVC/3", 8), ("GAC/1", 9))
    ]
    assert pools == ["D8+D8+D8", "D8+D8", "D8+D4", "D8+D12+D12"]


def test_a_design_stored_in_format_1_is_read(home):
    store(home, "design-1.toml", "designs/lynx.toml")
    numbers = totals(ask("stargrunt.anti-vehicle", firer="Lynx", vehicle="lynx", range=30))
    assert (numbers["pool"], numbers["impact"], numbers["armor"]) == ("D10+D6", "D12x3", "D12x3")
