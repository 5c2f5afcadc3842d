"""A seeded few of the random games that `python -m tests.games.suite` plays by the thousand."""

import pytest

from hexspine.play.scenarios import find_scenario, own_scenarios
from tests.games.suite import play_checked, play_out


@pytest.mark.parametrize("name", own_scenarios())
def test_random_games_come_to_an_end(name):
    scenario = find_scenario(name)
    assert all(play_out(scenario, seed).result.why for seed in (1, 2))


@pytest.mark.parametrize("name", own_scenarios())
def test_a_random_game_keeps_its_secrets_and_survives_saving_at_every_step(name):
    table, record = play_checked(find_scenario(name), 0, odds_every=50)
    assert any(table.result.why in line.text for line in record)
