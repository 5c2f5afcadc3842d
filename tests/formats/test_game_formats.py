"""A saved game and a database of games. Once released they are never edited: a new format gets new samples.

`python -m tests.formats.test_game_formats` writes those of today's formats.
"""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest
from pydantic import TypeAdapter

from hexspine.core.cup import Cup
from hexspine.core.table import _STEPS
from hexspine.play import store
from hexspine.play.hosting import Hosted
from hexspine.play.players import RandomPlayer
from hexspine.play.replay import Replay
from hexspine.play.saved import FORMAT, RULES_VERSION, Saved, Setup, read_saved
from hexspine.play.scenarios import find_scenario

FOLDER = Path(__file__).parent
SCENARIOS = {"asl": "combined-arms", "stargrunt": "tanks-at-the-ford", "imperium": "pump-house"}


def play_on(table, orders):
    player, cup = RandomPlayer(Random(1)), Cup(Random(1))
    for _ in range(orders):
        if not table.result:
            table.carry_out(player.choose(table).option, cup)
    return table


def steps():
    """Each step that a position can hold, with its fields."""
    for name in SCENARIOS.values():
        find_scenario(name)
    return {
        name: [each.name for each in fields(step)] for name, step in _STEPS.items() if hasattr(step, "__match_args__")
    }


def test_a_game_in_format_1_replays_under_the_rules_it_was_played_by():
    """If a corrected rule makes this fail, raise RULES_VERSION."""
    saved = read_saved(FOLDER / "game-1.json")
    scenario = saved.setup.build("game-1.json")
    assert saved.resume(scenario, "game-1.json").record and any(entry.dice for entry in saved.orders)
    assert saved.rules_version < RULES_VERSION or not Replay(saved, scenario, "game-1.json").disagreement


def test_a_database_of_version_1_goes_on_under_its_link(home):
    home.mkdir()
    shutil.copy(FOLDER / "games-1.sqlite", store.location())
    game = Hosted.resumed(1)
    assert game.seating.seats[0].secret == "sample" and game.saved().orders == read_saved(FOLDER / "game-1.json").orders
    count = len(game.orders)
    game.give(0, None if game.match.pending else RandomPlayer(Random(1)).choose(game.match.table).order, roll=True)
    assert len(store.fetch(1).saved.orders) == count + 1


@pytest.mark.parametrize("game", SCENARIOS)
def test_a_position_in_format_1_opens_whole_and_is_played_to_its_end(game):
    saved = read_saved(FOLDER / f"{game}-position-1.json")
    table = saved.resume(saved.setup.build(game), game).table
    assert not table.result and table.dump() == saved.position
    assert play_on(table, 20_000).result


def test_every_step_that_format_1_may_hold_is_still_known_with_its_fields():
    now = steps()
    for name, stored in json.loads((FOLDER / "steps-1.json").read_text()).items():
        assert set(stored) <= set(now[name]), name


def test_no_set_is_stored_in_an_order_that_differs_from_run_to_run():
    tables = [find_scenario(name).table for name in SCENARIOS.values()]
    for kind in (*tables, *(_STEPS[name] for name in steps())):
        assert "uniqueItems" not in json.dumps(TypeAdapter(kind).json_schema(mode="serialization")), kind


def write_positions():
    for game, name in SCENARIOS.items():
        scenario = find_scenario(name)
        position = play_on(scenario.begin(), 80).dump()
        Saved(setup=Setup.of(scenario), position=position).write(FOLDER / f"{game}-position-{FORMAT}.json")
    (FOLDER / f"steps-{FORMAT}.json").write_text(json.dumps(steps(), sort_keys=True) + "\n")


def write_samples():
    """The lesson, as far as one order with dice and another that waits for them."""
    setup = Setup.of(find_scenario("lesson"))
    scenario, player = setup.build("lesson"), RandomPlayer(Random(1))
    seats = [{"secret": "sample", "sides": [0, 1]}]
    seating = store.Seating(players=("human", "human"), seats=seats, dice="typed", seed=1)
    game = Hosted(Saved(setup=setup, position=scenario.begin().dump()), scenario, seating, "lesson")
    game.keep()
    while not (game.match.pending and any(entry.dice for entry in game.orders)):
        game.give(
            0, None if game.match.pending else player.choose(game.match.table).order, roll=bool(game.match.pending)
        )
    game.saved().write(FOLDER / f"game-{FORMAT}.json")
    with closing(sqlite3.connect(store.location())) as base:
        base.execute("VACUUM")
    shutil.copyfile(store.location(), FOLDER / f"games-{store.SCHEMA_VERSION}.sqlite")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["HEXSPINE_HOME"] = folder
        write_samples()
    write_positions()
