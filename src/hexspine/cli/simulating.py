"""`hexspine scenarios` and `hexspine simulate`."""

import json as jsonlib
import sys
from collections import Counter
from math import inf
from pathlib import Path

from hexspine.cli.playing import Switch, setup_of
from hexspine.cli.terminal import console, plain
from hexspine.core.errors import MalformedError
from hexspine.core.words import counted

MAX_GAMES = 1_000_000
MAX_WORKERS = 61
"""The most that Windows can wait for."""


def scenarios(*, json: Switch = False) -> int:
    """List the scenarios that can be played by name.

    Parameters
    ----------
    json
        Print one line of JSON.
    """
    from hexspine.play.scenarios import find_scenario, scenario_names

    listed = []
    for name in scenario_names():
        try:
            listed.append((name, find_scenario(name)))
        except MalformedError as error:
            print(f"hexspine: {plain(str(error))}", file=sys.stderr)
    if json:
        print(jsonlib.dumps([{"name": name, "game": each.game, "sides": each.sides} for name, each in listed]))
        return 0
    width = max((len(name) for name, _ in listed), default=0)
    for name, each in listed:
        print(plain(f"{name:{width}}  {each.title} ({each.game}): {', '.join(each.sides)}"))
    return 0


def simulate(
    scenario: str,
    /,
    *,
    games: int = 100,
    seed: int = 0,
    players: str = "random,random",
    workers: int = 1,
    rules: str | None = None,
    save: Path | None = None,
    json: Switch = False,
) -> int:
    """Have the computer play a scenario many times, and count the wins.

    Parameters
    ----------
    scenario
        Its name, or its .toml file.
    games
        How many.
    seed
        The same seed gives the same games, with any number of workers.
    players
        One for each side, in the order that 'hexspine scenarios' gives.
    workers
        How many processes play at once.
    rules
        A rule set, or a file of house rules.
    save
        A folder for the games, as game-0001.json and so on.
    json
        Print one line of JSON.
    """
    from hexspine.play.players import read_players
    from hexspine.play.simulating import Batch, play_games

    for flag, value, most in (("--games", games, MAX_GAMES), ("--workers", workers, MAX_WORKERS)):
        if not 1 <= value <= most:
            raise MalformedError(f"{flag}: must be from 1 to {most:,}")
    setup = setup_of(scenario, rules)
    built = setup.build(scenario)
    batch = Batch(setup, read_players(players, built), seed, save)
    outcomes = play_games(built, batch, games, workers)
    if sys.stderr.isatty():
        from rich.progress import track

        outcomes = iter(track(outcomes, "Playing", games, console=console(errors=True), transient=True))
    wins: Counter[int | None] = Counter()
    actions, start, end = 0, inf, 0.0
    for outcome in outcomes:
        wins[outcome.winner] += 1
        actions, start, end = actions + outcome.actions, min(start, outcome.span[0]), max(end, outcome.span[1])
    by_side = {name: wins[side] for side, name in enumerate(built.sides)}
    if json:
        totals = {"games": games, "wins": by_side, "draws": wins[None], "actions": actions}
        print(jsonlib.dumps(totals | {"seconds": round(end - start, 6)}))
        return 0
    print(plain(f"{built.title}: {counted(games, 'game', 'games')}, {actions:,} actions in {end - start:.1f} s"))
    for (name, count), player in zip(by_side.items(), batch.players, strict=True):
        print(plain(f"  {name} ({player}) won {count:,} ({count / games:.0%})"))
    print(f"  Drawn: {wins[None]:,}")
    if save:
        print(plain(f"Saved in {save}."))
    return 0
