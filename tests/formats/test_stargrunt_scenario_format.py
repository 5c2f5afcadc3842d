"""A scenario of Stargrunt written for a released hexspine. It is never edited: a new format gets a new sample."""

from pathlib import Path

from hexspine.play.scenarios import find_scenario, read_scenario


def test_a_scenario_in_format_1_is_read():
    scenario = find_scenario(str(Path(__file__).with_name("stargrunt-scenario-1.toml")))
    table = scenario.begin()
    carrier, alpha, guards = table.units.values()
    assert (scenario.sides, scenario.turns, scenario.ties, table.control) == (("Blue", "Red"), 3, 1, [1])
    assert (carrier.facing, carrier.mobility, table.fittings(carrier).design.apfc) == (45, "tracks", 1)
    assert (alpha.aboard, alpha.at, alpha.die, alpha.armor, alpha.is_command) == ("a1", carrier.at, 10, 8, True)
    assert [(man.weapon, man.rounds) for man in alpha.men][3:] == [("", 0), ("SAW", 0), ("GMS/P", 3)]
    assert (guards.confidence, guards.motivation, guards.mobility, len(guards.men)) == (1, "high", "light foot", 8)
    assert read_scenario(scenario.source, "saved").begin().dump() == table.dump()
